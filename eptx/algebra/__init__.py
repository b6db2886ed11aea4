"""Operators, equations and their exact solutions. No torch."""
