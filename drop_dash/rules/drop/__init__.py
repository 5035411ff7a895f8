"""DROP and Quoref."""
