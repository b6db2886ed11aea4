"""Runs a model on many texts: limits, batches and threads."""
