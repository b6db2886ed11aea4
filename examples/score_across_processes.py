"""Scores a label file across processes or GPUs.

accelerate launch --multi_gpu --num_processes 2 examples/score_across_processes.py LABELS.jsonl [MODEL]
"""

import sys

from accelerate import PartialState
from accelerate.utils import gather_object
from transformers import AutoModel, pipeline

import eptx
from eptx.datasets_scripts import load_dataset

state = PartialState()
with state.main_process_first():
    rows = load_dataset(sys.argv[1])["train"]
model = AutoModel.from_pretrained(sys.argv[2] if sys.argv[2:] else eptx.pretrained("eptx-small-en")).to(state.device)
solve = pipeline("math-explain", model=model, device=state.device)
with state.split_between_processes(list(rows["text"])) as texts:
    results = gather_object(solve(texts))
if state.is_main_process:
    references = [row["answer"] or row["roots"] for row in rows]
    scores = eptx.metrics.load("correctness").compute(predictions=results, references=references)
    print(f"{scores['correctness']:.2f}% of {len(results)} problems, on {state.num_processes} processes")
