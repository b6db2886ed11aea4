"""The web page, for solving and labelling."""
