"""The planner behind `achieve`, beside pyperplan and Fast Downward."""
