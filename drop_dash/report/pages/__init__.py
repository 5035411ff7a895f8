"""Each page as a list of blocks."""
