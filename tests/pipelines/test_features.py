import datasets
import pytest
from labelled import labelled
from support import TEXTS, run_python

import eptx

RESULTS = [
    labelled("Take 6 and 7.", "x = 6 * 7")(),
    labelled("Take 5 and 2.", "x = 5 / 2")(),
    labelled("Al, Bo", "{Al} > {Bo}", candidates=["Al", "Bo"], query={"ord": "1"})(),
    labelled("It starts at 3:10 pm, for 45 minutes.", "x = 3:10 pm + 45")(),
    labelled("x + 1 = x")(),
]


@pytest.mark.parametrize("first", range(len(RESULTS)))
@pytest.mark.parametrize("rows_written_together", [1, 1000])
def test_results_pass_through_map_unchanged_in_any_order(first, rows_written_together):
    results = RESULTS[first:] + RESULTS[:first]
    mapped = datasets.Dataset.from_dict({"row": range(len(results))}).map(
        lambda row: results[row["row"]],
        remove_columns="row",
        features=eptx.RESULT_FEATURES,
        writer_batch_size=rows_written_together,
    )
    assert repr(list(mapped)) == repr(results)  # as text, so that 42 is neither 42.0 nor "42"


FORKING = """
import sys, datasets, eptx, signal, torch, transformers

torch.set_num_threads(2)
solve = transformers.pipeline("math-explain", model=sys.argv[1], device="cpu")

def answers(row):
    signal.alarm(30)  # a worker that hangs must not outlive the test
    torch.ones(1_000_000).exp()  # the tiny model's own products are too small to be shared out
    return {"answers": solve(row["text"])["answers"]}

answers({"text": sys.argv[2]})
signal.alarm(0)
mapped = datasets.Dataset.from_dict({"text": sys.argv[2:]}).map(answers, num_proc=2)
print(mapped["answers"][:], torch.get_num_threads())
"""


def test_workers_forked_after_solving_do_not_hang(trained_folder):
    done = run_python("-c", FORKING, trained_folder, *TEXTS[:2], env={"OMP_NUM_THREADS": "2"})
    assert done.stdout.strip() == "[[7], [48]] 2", done.stderr[-2000:]
