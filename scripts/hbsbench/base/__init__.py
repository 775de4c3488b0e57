"""Errors, files, paths and the console, which every other package uses."""
