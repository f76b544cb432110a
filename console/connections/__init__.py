"""The owner's side of model connections."""
