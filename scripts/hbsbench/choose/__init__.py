"""From a need to a scheme, a hash and parameters. See docs/choosing.md."""
