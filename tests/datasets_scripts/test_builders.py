import json

import datasets
import pytest
from stand_ins import RECORD
from support import LABELS, NOUN_MWP, PEN, ROOT, needs_shared, run_python, write_lines

from eptx.algebra.solver import solve
from eptx.answering.ranking import rank
from eptx.datasets_scripts import FEATURES, load_dataset, load_problems, pen, written
from eptx.datasets_scripts.export import export_datasets
from eptx.evaluation.scoring import program_is_right
from eptx.metrics.answers import matches
from eptx.records import Explanations, Prediction, Proposal, Reading, Tokens


def test_public_sets_download_from_upstream_by_default(served_upstream):
    [row], [noun] = load_dataset("pen")["dev"], load_dataset("noun-mwp")["test"]
    assert load_dataset("gsm8k")["test"]["equations"] == [["X0 = N0 - N1"]]
    assert load_dataset("mwp-korean")["dev"]["answer"] == ["나"]
    assert (row["equations"], row["roots"]) == (["X0 = 1 * N0 + N1"], [["5.5"]])
    assert row["explanations"][0] == {"numbers": ["the pen", None], "unknowns": ["the total"]}
    assert (noun["equations"], noun["answer"]) == (["X0 = N0", "X1 = N1"], "나")


def test_a_changed_source_is_read_again(upstream):
    assert load_problems("pen", "dev", upstream)[0].source == "draw"
    (upstream / "dataset/pen.json").write_text(json.dumps([RECORD | {"dataset": "mawps"}]))
    assert load_problems("pen", "dev", upstream)[0].source == "mawps"


def test_a_wrong_folder_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"pen\.json"):
        load_dataset("pen", tmp_path)


@pytest.mark.parametrize("name", written.SETS)
def test_the_packages_problems_all_check_out(name):
    splits = load_dataset(name)
    assert all(rows.features == FEATURES for rows in splits.values())
    ids = [each for rows in splits.values() for each in rows["id"]]
    assert len(set(ids)) == sum(len(list(written.records(name, split))) for split in written.SPLITS) > 0


def test_an_export_loads_by_name(tmp_path):
    export_datasets(tmp_path / "out", ["written-noun-ko", str(write_lines(tmp_path / "mine.jsonl", LABELS))])
    exported = datasets.load_dataset(str(tmp_path / "out"), "written-noun-ko")
    assert exported["dev"].to_list() == load_dataset("written-noun-ko")["dev"].to_list()
    assert len(datasets.load_dataset(str(tmp_path / "out"), "mine")["train"]) == len(LABELS)


@needs_shared
def test_pen_aligns_and_its_gold_systems_give_its_answers():
    splits = {split: load_problems("pen", split, PEN) for split in ("train", "dev", "test")}
    assert all(sum(not each.aligned for each in part) < len(part) / 100 for part in splits.values())
    marks = [
        matches(solve(each.system, [number.value for number in each.quantities]).roots, each.roots, tolerance=1e-3)
        for each in splits["dev"] + splits["test"]
    ]
    assert marks == [True] * 730


@needs_shared
@pytest.mark.parametrize("name", ["draw", "alg514-fold4", "mawps-fold0"])
def test_pens_other_split_sets(name):
    assert set(load_dataset(name, PEN)) == set(pen.SPLIT_SETS[name])


@needs_shared
def test_noun_mwp_has_198_sound_programs_and_five_folds():
    problems = load_problems("noun-mwp", data_dir=NOUN_MWP)
    assert len(problems) == 202
    assert [each.id for each in problems if not each.system] == ["tunib-55", "tunib-84", "tunib-172", "tunib-173"]
    tested = {each for fold in range(5) for each in load_dataset(f"noun-mwp-fold{fold}", NOUN_MWP)["test"]["id"]}
    assert {each.id for each in problems} - tested == {"tunib-180"}


@needs_shared
def test_no_problem_of_ours_is_a_near_copy_of_a_public_one():
    done = run_python(ROOT / "benchmarks/near_copies.py", PEN.parent)
    assert done.stdout.strip() == "no near-copies", done.stderr


@needs_shared
def test_gsm8k_holds_out_its_last_thousand_and_nearly_all_the_rest_have_programs():
    splits = load_dataset("gsm8k", PEN.parent)
    assert {name: len(rows) for name, rows in splits.items()} == {
        "train": 6473,
        "dev": 500,
        "calibration": 500,
        "test": 1319,
    }
    assert sum(map(bool, splits["train"]["equations"])) > 6300
    assert not any(any(splits[name]["model_labelled"]) for name in ("dev", "calibration", "test"))


def test_pens_real_file_has_oddities(upstream, caplog):
    odd = {
        "_id": "b",
        "dataset": "draw",
        "text": "In 2020 Al ate 1/3 of 6 pies.",
        "numbers": [
            {"key": f"N_0{index}", "value": value, "tokenRange": [word]}
            for index, (value, word) in enumerate([(2020, 1), ("0.333333", 4), (6, 6)])
        ],
        "equations": ["x' = N_01 * N_02", "y = x' + 1"],
        "answers": [{"y": 3, "_selected": True}],
        "explanations": {"w0": {}, "w1": {"N_00": "skip", "N_01": "the share", "x'": "eaten"}},
    }
    (upstream / "dataset/pen.json").write_text(json.dumps([odd, RECORD | {"equations": ["t = = 1"]}]))
    (upstream / "experiments/pen/dev").write_text("a\nb\nmissing\n")
    [problem] = load_problems("pen", "dev", upstream)
    assert problem.to_row()["equations"] == ["X0 = N1 * N2", "X1 = X0 + 1"]
    assert problem.explanations[0] == Explanations((None, "the share", None), ("eaten", ""))
    assert "dropped a," in caplog.text and "lacks: missing" in caplog.text
    reading = Reading(problem.text, problem.quantities, Tokens([], [], []), [])
    [ranked] = rank(Prediction(reading, [Proposal(problem.system, (), {"text": 0.0})]), None)
    assert program_is_right(problem, ranked)


@needs_shared
def test_mwp_korean_holds_out_600_from_every_class():
    splits = load_dataset("mwp-korean", PEN.parent)
    assert {name: len(rows) for name, rows in splits.items()} == {"train": 2400, "dev": 300, "calibration": 300}
    assert all(len(set(rows["source"])) == 8 for rows in splits.values())
    assert all(sum(rows["model_labelled"]) > 0.85 * len(rows) for rows in splits.values())
    assert all(row["equations"] or row["decline"] for row in splits["train"] if row["model_labelled"])
