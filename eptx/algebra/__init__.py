"""Quantities, the program language and its exact solver. Nothing here knows of the network."""
