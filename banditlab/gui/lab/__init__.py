"""The Lab view: arms and agents at the sides, live plots between them."""
