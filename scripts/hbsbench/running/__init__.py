"""Measuring: from a user's selection, through the worker, to a result."""
