"""From programs to an answer: ranking, verdict and result. No torch."""
