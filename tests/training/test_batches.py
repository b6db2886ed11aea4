from itertools import pairwise
from statistics import fmean

from eptx.datasets_scripts import load_problems
from eptx.datasets_scripts.labels import parse_label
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


def test_phase_2_learns_from_a_labels_rephrasings_and_at_its_sources_rate():
    phrases = {"9": "the ducks at first", "2": "the ducks that fly off", "x": "the ducks now"}
    label = {"text": "9 ducks swim and 2 fly off. How many now?", "equations": ["x = 9 - 2"], "explanations": phrases}
    edits = {"2": {"same": "the ducks that go", "opposite": "the ducks that land"}}
    sources = [[parse_label(label | {"id": "edited", "rephrasings": edits})], [parse_label(label | {"id": "plain"})]]
    recipe = Recipe(
        start_from="eptx-small-en",
        train=[{"name": "edited"}, {"name": "plain", "phase2_rate": 0}],
        augmentation={"meaning_rate": 1},
        epochs=20,
        batch_size=40,
        output_dir="unused",
    )
    model = load(recipe.start_from)
    told = [each for each in Batches(sources, model, recipe, seed=1)[0]["labels"] if each.recombined]
    seen = {
        ("land" in model.processor.tokenizer.decode(each.recombined.ids), each.recombined_system == each.system)
        for each in told
    }
    assert len(told) == 20
    assert seen == {(True, False), (False, True)}


def test_a_phase_2_rate_stays_with_its_source_when_ids_are_shared():
    phrases = {"9": "the ducks", "2": "the geese", "x": "the birds"}
    label = {"text": "9 ducks and 2 geese. How many birds?", "equations": ["x = 9 + 2"], "explanations": phrases}
    sources = [[parse_label(label, name, "line 1")] for name in ("first", "second")]
    train = [{"name": "first"}, {"name": "second", "phase2_rate": 0}]
    recipe = Recipe(start_from="eptx-small-en", train=train, epochs=1, output_dir="unused")
    labels = Batches(sources, load(recipe.start_from), recipe, seed=1)[0]["labels"]
    assert sorted(bool(each.recombined) for each in labels) == [False, True]
