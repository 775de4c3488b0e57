"""`make trust`: trials which show that the figures hold on a shared machine."""
