"""From a bug report to a cited diagnosis, and a patch that tests have checked."""
