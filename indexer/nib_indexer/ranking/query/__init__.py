"""Gathers signals for a query, and weighs them."""
