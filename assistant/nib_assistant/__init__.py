"""From a question or a bug report to a cited answer, and a patch that tests have checked."""
