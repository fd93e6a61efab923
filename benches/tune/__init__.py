"""`pathema tune` beside Optuna."""
