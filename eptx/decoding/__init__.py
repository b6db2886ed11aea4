"""Searches for phrases and programs."""
