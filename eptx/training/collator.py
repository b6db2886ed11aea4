"""Rows of our data sets as a batch for a stock `Trainer`."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..datasets_scripts.problem import Problem, Row
from ..processing_eptx import EPTXProcessor, ProblemBatch
from ..records import Label, Reading


def example(processor: EPTXProcessor, problem: Problem) -> tuple[Reading, Label]:
    """Phase 1 learns from the first labeller's phrases."""
    reading = processor.read(problem.text, problem.quantities)
    if problem.decline:
        return reading, Label(decline=problem.decline)
    if not problem.system:
        raise ValueError(f"{problem.id} has no equations to learn: filter such rows out")
    told = next(iter(problem.explanations), None)
    return reading, processor.label(reading, problem.system, told, problem.asked, problem.units)


@dataclass
class DataCollatorForProblems:
    """It reads every column, so it needs `remove_unused_columns=False`."""

    processor: EPTXProcessor

    def __call__(self, rows: Sequence[Row]) -> ProblemBatch:
        if "text" not in rows[0]:
            raise ValueError("the rows have lost their columns: set remove_unused_columns=False in TrainingArguments")
        readings, labels = zip(*(example(self.processor, Problem.from_row(row)) for row in rows), strict=True)
        return self.processor(readings, labels)
