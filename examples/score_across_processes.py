"""Scores a label file across processes or GPUs.

accelerate launch --multi_gpu --num_processes 2 examples/score_across_processes.py LABELS.jsonl [MODEL]
"""

import sys

from accelerate import Accelerator
from accelerate.utils import gather_object
from transformers import AutoModel, pipeline

import eptx
from eptx.datasets_scripts import load_dataset

accelerator = Accelerator()
with accelerator.main_process_first():
    rows = load_dataset(sys.argv[1])["train"]
model = AutoModel.from_pretrained(sys.argv[2] if sys.argv[2:] else eptx.pretrained("eptx-small-en"))
solve = pipeline("math-explain", model=model.to(accelerator.device), device=accelerator.device)
with accelerator.split_between_processes(list(rows["text"])) as texts:
    results = gather_object(solve(texts))
if accelerator.is_main_process:
    references = [row["answer"] or row["roots"] for row in rows]
    scores = eptx.metrics.load("correctness").compute(predictions=results, references=references)
    print(f"{scores['correctness']:.2f}% of {len(results)} problems, on {accelerator.num_processes} processes")
accelerator.wait_for_everyone()
accelerator.state.destroy_process_group()  # a process that exits with its group open may abort
