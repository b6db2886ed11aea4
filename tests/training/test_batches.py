from itertools import pairwise
from statistics import fmean

from eptx.datasets_scripts import load_problems
from eptx.hub.loading import load
from eptx.training.batches import Batches
from eptx.training.recipe import Recipe


def test_two_processes_see_each_problem_once_and_get_batches_of_like_length():
    problems = load_problems("written-numeric", "dev")[:288]
    recipe = Recipe(start_from="eptx-small-en", train=[{"name": "any"}], epochs=1, batch_size=8, output_dir="unused")
    batches = Batches([problems], load(recipe.start_from), recipe, seed=1, processes=2).batches
    assert sorted(each.id for batch in batches for each in batch) == sorted(each.id for each in problems)
    lengths = [fmean(len(each.text) for each in batch) for batch in batches]
    gaps = [abs(left - right) for left, right in pairwise(lengths)]
    assert fmean(gaps[::2]) < fmean(gaps[1::2]) / 2
