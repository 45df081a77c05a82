"""What a use of a name means. Links between files are made when asked for, and never stored."""
