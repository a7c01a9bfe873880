"""Identity, lives, stars, unlocks and the daily calendar."""
