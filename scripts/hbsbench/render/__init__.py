"""Tables and charts. They draw what result files hold, and measure nothing."""
