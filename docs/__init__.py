"""The manual, installed as the package `banditlab_manual` so that Help works offline."""
