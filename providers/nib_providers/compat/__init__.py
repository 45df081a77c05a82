"""What the research agents' contracts share."""
