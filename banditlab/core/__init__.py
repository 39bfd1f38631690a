"""What bandits and agents are written with: parameter declarations, kernels and luck."""
