"""Training from a recipe, on transformers' Trainer."""
