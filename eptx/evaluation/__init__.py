"""The analyses of both papers."""
