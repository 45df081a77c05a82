"""The assistant's commands."""
