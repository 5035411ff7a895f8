"""What the rules for free-text answers share."""
