"""The default strategy: a linear model that starts from trained weights and learns from each verdict."""
