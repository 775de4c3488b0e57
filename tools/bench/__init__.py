"""`make bench`: the speed and memory targets, each as a ratio from one run on this machine."""
