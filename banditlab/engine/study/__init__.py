"""Studies: one experiment run again over a grid of settings."""
