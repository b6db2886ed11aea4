"""Names for the steps of a problem's best program, and units for its unknowns."""

from collections.abc import Mapping
from dataclasses import replace

from torch import Tensor

from ..algebra.operators import EQUALS
from ..algebra.program import results_of
from ..algebra.system import Expression, Node, System, Unknown, worked_steps
from ..layers.expression_decoder import ExpressionDecoder, Prepared
from ..layers.inputs import pad
from ..records import Proposal, Role, Slot


def _steps_to_name(system: System) -> set[Node]:
    """In `x = a * 2`, the unknown's phrase already names the step."""
    equations = [each for each in system.equations if each.operator is EQUALS]
    sides = [pair for each in equations for pair in ((each.left, each.right), (each.right, each.left))]
    return set(worked_steps(system)) - {side for side, other in sides if isinstance(other, Unknown)}


class Naming:
    """Remembers what it has named, since the final program is mostly the draft, or shares its steps."""

    def __init__(self, decoder: ExpressionDecoder, rows: int) -> None:
        self.decoder, self.rows = decoder, rows
        self.step_names: list[dict[Expression, str]] = [{} for _ in range(rows)]
        self.units: list[dict[int, str]] = [{} for _ in range(rows)]
        self._steps: dict[Slot, Expression] = {}

    def slots(self, best: Mapping[int, Proposal], text: Prepared) -> tuple[dict[Slot, bool], Tensor | None]:
        """What is still unnamed in each row's `best` program, as `PhraseWriter.write` takes it."""
        required: dict[Slot, bool] = {}
        self._steps = {}
        for row, proposal in best.items():
            count = proposal.system.free_unknowns
            required |= {Slot(row, Role.UNIT, index): False for index in range(count) if index not in self.units[row]}
            wanted = _steps_to_name(proposal.system) - self.step_names[row].keys()
            results = results_of(proposal.program, count)
            first_places = {result: place for place, result in reversed(results.items()) if result in wanted}
            self._steps |= {Slot(row, Role.STEP, place): result for result, place in first_places.items()}
        if not self._steps:
            return required, None
        programs = [best[row].steps if row in best else () for row in range(self.rows)]
        states = self.decoder.results(text, pad(programs, (0, 0, 0), text.keys.device)).hidden[:, 1:]
        return required | dict.fromkeys(self._steps, True), states

    def remember(self, phrases: Mapping[Slot, str]) -> None:
        for slot, phrase in phrases.items():
            if slot.role is Role.UNIT:
                self.units[slot.row][slot.place] = phrase
            elif slot.role is Role.STEP:
                self.step_names[slot.row][self._steps[slot]] = phrase

    def named(self, row: int, system: System) -> System:
        return system.map_nodes(lambda node: replace(node, name=self.step_names[row].get(node)))
