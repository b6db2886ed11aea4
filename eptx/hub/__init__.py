"""Loading, saving and uploading models."""
