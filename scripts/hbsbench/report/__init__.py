"""One self-contained page about any result files. See docs/tables.md."""
