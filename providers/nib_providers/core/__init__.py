"""What all tool sets stand on: tools, calls, results and the provider."""
