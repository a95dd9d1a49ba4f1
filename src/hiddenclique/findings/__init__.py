"""What the results of groups and of blocks share."""
