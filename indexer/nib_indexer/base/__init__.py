"""What every layer leans on, and which knows nothing of code: errors, limits, processes."""
