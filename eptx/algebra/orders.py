"""Candidates that are only said to be greater or less than each other."""

from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter


def places(pairs: Sequence[tuple[int, int]], count: int) -> list[range] | None:
    """For (greater, lesser) pairs, the places that each candidate may have, the least being 1. None for a cycle."""
    below: dict[int, set[int]] = {index: set() for index in range(count)}
    for greater, lesser in pairs:
        below[greater].add(lesser)
    try:
        rising = list(TopologicalSorter(below).static_order())
    except CycleError:
        return None
    for index in rising:
        below[index] = below[index].union(*(below[lesser] for lesser in below[index]))
    above = [sum(index in lessers for lessers in below.values()) for index in range(count)]
    return [range(len(below[index]) + 1, count - above[index] + 1) for index in range(count)]
