"""What ranking needs of a file, worked out as it is indexed."""
