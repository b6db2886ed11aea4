"""How programs become integers: every operand has a place in one table that the pointers choose from."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from ..algebra.operators import END, TAR, Operator, by_symbol
from ..algebra.program import Operand, Position, Result, Step, to_program
from ..algebra.system import Constant, Number, Span, System, Unknown
from ..configuration_shared import SolverConfig
from ..records import Triple

# A candidate may end inside its last token (린이는 → 린), by up to TRIMS - 1 characters.
TRIMS = 4
MAX_CANDIDATE_TOKENS = 10


class Unrepresentable(ValueError):
    """The program needs something that this model's table has no place for."""


@dataclass(frozen=True)
class OperandTable:
    """[constants | unknowns | numbers | earlier steps | (token, characters trimmed from its end)]"""

    operators: tuple[Operator, ...]
    constants: tuple[Fraction, ...]
    max_unknowns: int
    max_numbers: int
    max_steps: int
    declares_unknowns: bool
    reuse_results: bool
    reverses_operands: bool

    @classmethod
    def of(cls, config: SolverConfig) -> "OperandTable":
        return cls(
            operators=tuple(map(by_symbol, config.operators.split())),
            constants=tuple(map(Fraction, config.constants.split())),
            max_unknowns=config.max_unknowns,
            max_numbers=config.max_numbers,
            max_steps=config.max_steps,
            declares_unknowns=config.declares_unknowns,
            reuse_results=config.reuse_results,
            reverses_operands=config.as_published,
        )

    @cached_property
    def unknowns_start(self) -> int:
        return len(self.constants)

    @cached_property
    def numbers_start(self) -> int:
        return self.unknowns_start + self.max_unknowns

    @cached_property
    def steps_start(self) -> int:
        return self.numbers_start + self.max_numbers

    @cached_property
    def positions_start(self) -> int:
        return self.steps_start + self.max_steps

    def _index(self, operand: Operand, is_second: bool, offsets: Sequence[Span]) -> int:
        match operand:
            case Constant(value) if value in self.constants:
                return self.constants.index(value)
            case Constant(value):
                raise Unrepresentable(f"{value} is neither a number of the text nor one of the model's constants")
            case Unknown(index) if index < self.max_unknowns:
                return self.unknowns_start + index
            case Number(index) if index < self.max_numbers:
                return self.numbers_start + index
            case Result(step):
                return self.steps_start + step
            case Position(offset):
                for token, (start, end) in reversed(list(enumerate(offsets))):
                    if is_second and start < offset <= end < offset + TRIMS:
                        return self.positions_start + token * TRIMS + end - offset
                    if not is_second and start == offset < end:
                        return self.positions_start + token * TRIMS
                raise Unrepresentable("a candidate begins or ends deep inside a token")
        raise Unrepresentable(f"the model reads {self.max_numbers} numbers and {self.max_unknowns} unknowns at most")

    def program(self, system: System) -> list[Step]:
        return to_program(system, self.declares_unknowns, self.reuse_results, self.reverses_operands)

    def encode(self, system: System, offsets: Sequence[Span]) -> list[Triple]:
        """(operator, operand, operand) for each step, with 0 for an absent operand."""
        program = self.program(system)
        if len(program) > self.max_steps:
            raise Unrepresentable(f"the program has more than {self.max_steps} steps")
        triples = []
        for step in program:
            if step.operator not in self.operators:
                raise Unrepresentable(f"{step.operator} is not one of the model's operators")
            first, second = [self._index(each, bool(i), offsets) for i, each in enumerate(step.operands)] or (0, 0)
            if step.operator is TAR and second // TRIMS - first // TRIMS >= MAX_CANDIDATE_TOKENS - 1:
                raise Unrepresentable("a candidate is too long")
            triples.append((self.operators.index(step.operator), first, second))
        return triples

    def _operand(self, index: int, is_second: bool, offsets: Sequence[Span]) -> Operand:
        if index < self.unknowns_start:
            return Constant(self.constants[index])
        if index < self.numbers_start:
            return Unknown(index - self.unknowns_start)
        if index < self.steps_start:
            return Number(index - self.numbers_start)
        if index < self.positions_start:
            return Result(index - self.steps_start)
        token, trim = divmod(index - self.positions_start, TRIMS)
        return Position(offsets[token][1] - trim if is_second else offsets[token][0])

    def decode(self, choices: Sequence[int], offsets: Sequence[Span]) -> list[Step]:
        """From triples laid end to end, up to the first END."""
        program = []
        for start in range(0, len(choices), 3):
            operator = self.operators[choices[start]]
            indices = choices[start + 1 : start + 1 + len(operator.operands)]
            program.append(Step(operator, tuple(self._operand(x, bool(i), offsets) for i, x in enumerate(indices))))
            if operator is END:
                break
        return program
