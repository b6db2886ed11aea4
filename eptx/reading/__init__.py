"""Numbers and notation in a problem's text. No torch."""
