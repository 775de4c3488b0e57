"""The statistics and the figures that follow from a result file."""
