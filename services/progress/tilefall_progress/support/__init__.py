"""What staff can see of a player and do for them."""
