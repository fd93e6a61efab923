//! Pathema's houses and families, from seeds.
