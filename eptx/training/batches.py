"""A whole run's batches as one data set. Batch n depends on the seed and n alone, so a resumed run loses nothing."""

import random
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from torch.utils.data import Dataset

from ..algebra.system import System
from ..datasets_scripts import Problem
from ..datasets_scripts.explanation_edits import rephrase_by_rule, rephrased, swap_explanations
from ..modeling_shared import SolverModel
from ..records import Explanations, Label, Reading
from .augmentation import ask_for_step, blur_explanations, cut_sentence
from .build import obstacle
from .collator import example
from .mistyping import mistype
from .recipe import Recipe
from .rewording import Names, Scenes, renumber, restyle, reverse_question, reverse_relation

_STEPS_SORTED_TOGETHER = 40
_OPPOSITE_SHARE = 0.65  # the other edits keep the sense, or any odd phrase would be the sign to reverse


def _draw(problems: Sequence[Problem], passes: float, rng: random.Random) -> list[tuple[float, Problem]]:
    """Each problem once a pass, paired with a time in the run from 0 to 1."""
    total = max(round(len(problems) * passes), 1)
    drawn = [each for _ in range(int(passes) + 1) for each in rng.sample(problems, len(problems))][:total]
    return [((index + rng.random()) / total, each) for index, each in enumerate(drawn)]


class Batches(Dataset[dict[str, Any]]):
    def __init__(
        self, sources: Sequence[Sequence[Problem]], model: SolverModel, recipe: Recipe, seed: int, processes: int = 1
    ) -> None:
        self.model, self.processor = model, model.processor
        self.augmentation = recipe.augmentation
        self.names = Names([each for problems in sources for each in problems] if self.augmentation.rename_rate else [])
        self.scenes = Scenes(
            [each for problems in sources for each in problems] if self.augmentation.ramble_rate else []
        )
        self.seed = seed
        self.phase2_rates = {
            (each.source, each.id): source.phase2_rate  # two label files may have the same ids
            for problems, source in zip(sources, recipe.train, strict=True)
            if source.phase2_rate is not None
            for each in problems
        }
        rng, size = random.Random(seed), recipe.batch_size
        weighted = zip(sources, recipe.train, strict=True)
        timed = [each for problems, source in weighted for each in _draw(problems, source.weight * recipe.epochs, rng)]
        stream = [problem for _, problem in sorted(timed, key=lambda each: each[0])]
        pool_size = size * processes * _STEPS_SORTED_TOGETHER
        self.batches: list[list[Problem]] = []
        for start in range(0, len(stream), pool_size):
            pool = stream[start : start + pool_size]
            if recipe.group_by_length:
                pool.sort(key=lambda each: len(each.text) * rng.uniform(0.85, 1.15))
            batches = [pool[index : index + size] for index in range(0, len(pool), size)]
            # A step waits for its slowest process, so its batches are of like length too.
            steps = [batches[index : index + processes] for index in range(0, len(batches), processes)]
            self.batches += [batch for step in rng.sample(steps, len(steps)) for batch in step]

    def __len__(self) -> int:
        return len(self.batches)

    def _reworded(self, problem: Problem, rng: random.Random) -> Problem:
        rates, changed = self.augmentation, problem
        for rate, change in (
            (rates.step_question_rate, ask_for_step),
            (rates.reverse_rate, lambda each, _: reverse_question(each)),
            (rates.reverse_rate, reverse_relation),
            (rates.renumber_rate, renumber),
            (rates.rename_rate, self.names.rename),
            (rates.restyle_rate, restyle),
            (rates.ramble_rate, self.scenes.ramble),
        ):
            if rate and problem.system and rng.random() < rate:
                changed = change(changed, rng)
        # Texts to decline are mistyped too, or a slip would mark a text as solvable.
        if rates.mistype_rate and rng.random() < rates.mistype_rate:
            changed = mistype(changed, rng)
        return problem if changed is problem or obstacle(changed, self.model) else changed

    def _edited(
        self, problem: Problem, system: System, rng: random.Random, is_rephrased: bool
    ) -> tuple[System, Explanations]:
        """What phase 2 reads, and the equations that it should write."""
        rates, used = self.augmentation, system.used_numbers()
        told = rng.choice([each for each in problem.explanations if all(each.numbers[index] for index in used)])
        rephrasing = None
        if is_rephrased:
            rephrasing = rng.choice(problem.rephrasings)
        elif rng.random() < rates.meaning_rate:
            rephrasing = rephrase_by_rule(system, told, rng)
        if rephrasing:
            return rephrased(system, told, rephrasing, reverses=rng.random() < _OPPOSITE_SHARE)
        if rng.random() < rates.swap_rate:
            return swap_explanations(system, told, rng)
        return system, blur_explanations(told, rng) if rng.random() < rates.blur_rate else told

    def _example(self, problem: Problem, rng: random.Random) -> tuple[Reading, Label]:
        rates, processor = self.augmentation, self.processor
        is_rephrased = bool(problem.rephrasings) and rng.random() < rates.meaning_rate
        if not is_rephrased:  # a label's rephrasings are true of its own text alone
            problem = self._reworded(problem, rng)
        if rng.random() < rates.cut_rate and self.model.config.learn_to_decline and (cut := cut_sentence(problem, rng)):
            return processor.read(cut[0]), Label(decline=cut[1])
        reading, label = example(processor, problem)
        phase2_rate = self.phase2_rates.get((problem.source, problem.id), rates.phase2_rate)
        skips_phase2 = not is_rephrased and rng.random() >= phase2_rate
        if skips_phase2 or not (problem.system and label.recombined):
            return reading, replace(label, recombined=None, recombined_system=None)
        system, told = self._edited(problem, problem.system, rng, is_rephrased)
        return reading, replace(label, recombined=processor.recombine(reading, told), recombined_system=system)

    def __getitem__(self, index: int) -> dict[str, Any]:
        rng = random.Random(f"{self.seed} {index}")
        readings, labels = zip(*(self._example(problem, rng) for problem in self.batches[index]), strict=True)
        return self.processor(readings, labels)
