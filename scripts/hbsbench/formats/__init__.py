"""The files that hbsbench stores and reads: results, models and published figures."""
