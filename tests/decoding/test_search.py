import math

import pytest
import torch

from eptx.decoding.phrase_search import stutters
from eptx.decoding.search import beam_search

# Choice 0 ends. Greedy takes 1 and then has nothing good; the best path is 2, 0.
CHANCES = torch.tensor([[0.0, 0.6, 0.4], [0.4, 0.3, 0.3], [0.9, 0.05, 0.05]])


class Chain:
    def __init__(self, starts):
        self.last = torch.tensor(starts)
        self.computed = 0

    def log_probs(self):
        self.computed += len(self.last)
        return CHANCES[self.last].log()

    def ends(self, choices):
        return choices == 0

    def advance(self, parents, choices, same_rows):
        self.last = choices


def test_a_beam_finds_what_greedy_misses():
    assert beam_search(Chain([0]), 1, 9)[0][0][1] == [1, 0]
    score, path = beam_search(Chain([0]), 2, 9)[0][0]
    assert (path[:2], score) == ([2, 0], pytest.approx(math.log(0.36)))


def test_rows_do_not_affect_each_other():
    assert beam_search(Chain([2, 0, 1]), 2, 9) == [beam_search(Chain([start]), 2, 9)[0] for start in (2, 0, 1)]


def test_unfinished_and_distant_beams_are_dropped():
    assert beam_search(Chain([0]), 2, 1) == [[]]
    assert len(beam_search(Chain([2]), 3, 9, margin=1.0)[0]) == 1


def test_ended_beams_cost_nothing_and_rare_looks_find_the_same():
    def paths(found):
        return [[(score, path[: path.index(0)]) for score, path in row] for row in found]

    often, rarely = Chain([2, 0, 1]), Chain([2, 0, 1])
    assert paths(beam_search(often, 3, 9)) == paths(beam_search(rarely, 3, 9, check_every=4))
    assert often.computed < rarely.computed / 2


def test_stutters():
    banned = stutters(torch.tensor([[9, 5, 6, 5], [5, 6, 7, 8]]))
    assert [set(row) - {-1} for row in banned.tolist()] == [{5, 6}, {8}]
