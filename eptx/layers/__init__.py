"""Decoders, pointers and search, shared by EPT-X and N-EPT."""
