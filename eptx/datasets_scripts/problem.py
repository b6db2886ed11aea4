"""A labelled problem, and the one set of `datasets` features that every source is read into."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from datasets import Features, List, Value

from ..algebra.infix import parse_equation, parse_expression, resolve_slot, slot_name, to_infix
from ..algebra.operators import by_symbol
from ..algebra.system import Query, System
from ..reading.quantities import Quantity, read_quantities
from ..records import Explanations

Row = dict[str, Any]
_STRING = Value("string")
_SPAN = {"text": _STRING, "start": Value("int32"), "end": Value("int32")}
FEATURES = Features(
    {
        "id": _STRING,
        "source": _STRING,
        "text": _STRING,
        "numbers": List(_SPAN | {"value": _STRING}),
        "equations": List(_STRING),
        "unknown_count": Value("int32"),
        "candidates": List(_SPAN),
        "query": {"operator": _STRING, "operand": _STRING},
        "explanations": List({"numbers": List(_STRING), "unknowns": List(_STRING)}),
        "unread_explanations": List(List(_STRING)),
        "step_names": List({"expression": _STRING, "explanation": _STRING}),
        "units": List(_STRING),
        "rephrasings": List({"number": Value("int32"), "same": _STRING, "opposite": _STRING}),
        "roots": List(List(_STRING)),
        "asked": List(Value("int32")),
        "answer": _STRING,
        "decline": _STRING,
        "aligned": Value("bool"),
        "model_labelled": Value("bool"),
    }
)


class Rephrasing(NamedTuple):
    """Two more phrases for a number that is added or subtracted. The opposite one reverses its sign."""

    number: int
    same: str
    opposite: str


@dataclass(frozen=True)
class Problem:
    id: str
    source: str
    text: str
    quantities: tuple[Quantity, ...]
    system: System | None = None
    explanations: tuple[Explanations, ...] = ()  # one set a labeller; phase 1 trains on the first
    unread_explanations: tuple[tuple[str, ...], ...] = ()  # references for marks that are no quantity to our reader
    roots: tuple[tuple[str, ...], ...] = ()  # the expected values of the unknowns; "" where the source omits one
    asked: tuple[int, ...] = ()  # empty where the source doesn't say
    answer: str | None = None  # a noun
    decline: str | None = None  # why the text should get no answer
    aligned: bool = True  # the reader found every number that the source's equations use
    model_labelled: bool = False  # the source says that a model wrote this label
    units: tuple[str | None, ...] = ()  # for each unknown: "" if it has none, and None if the label doesn't say
    rephrasings: tuple[Rephrasing, ...] = ()

    def to_row(self) -> Row:
        system = self.system or System((), 0)
        query = system.query and {
            "operator": system.query.operator.symbol,
            "operand": to_infix(system.query.operand, slot_name),
        }
        return {
            "id": self.id,
            "source": self.source,
            "text": self.text,
            "numbers": [
                {"text": each.text, "start": each.start, "end": each.end, "value": str(each.value)}
                for each in self.quantities
            ],
            "equations": [to_infix(equation, slot_name) for equation in system.equations],
            "unknown_count": system.unknown_count,
            "candidates": [
                {"text": self.text[start:end], "start": start, "end": end} for start, end in system.candidates
            ],
            "query": query,
            "explanations": [
                {"numbers": list(each.numbers), "unknowns": list(each.unknowns)} for each in self.explanations
            ],
            "unread_explanations": [list(references) for references in self.unread_explanations],
            "step_names": [
                {"expression": to_infix(each, slot_name), "explanation": each.name}
                for each in dict.fromkeys(system.nodes())
                if each.name
            ],
            "units": list(self.units),
            "rephrasings": [each._asdict() for each in self.rephrasings],
            "roots": [list(root) for root in self.roots],
            "asked": list(self.asked),
            "answer": self.answer,
            "decline": self.decline,
            "aligned": self.aligned,
            "model_labelled": self.model_labelled,
        }

    @classmethod
    def from_row(cls, row: Row) -> "Problem":
        found = {(part.start, part.end): part for each in read_quantities(row["text"]) for part in (*each.parts, each)}
        try:
            quantities = tuple(found[each["start"], each["end"]] for each in row["numbers"])
        except KeyError:
            raise ValueError(
                f"{row['id']}: its `numbers` are not those of its text; build the data set again"
            ) from None
        system = None
        if row["equations"]:
            query = row["query"]
            system = System(
                tuple(parse_equation(equation, resolve_slot) for equation in row["equations"]),
                row["unknown_count"],
                tuple((each["start"], each["end"]) for each in row["candidates"]),
                query and Query(by_symbol(query["operator"]), parse_expression(query["operand"], resolve_slot)),
            )
            if names := {each["expression"]: each["explanation"] for each in row.get("step_names") or ()}:
                system = system.map_nodes(lambda node: replace(node, name=names.get(to_infix(node, slot_name))))
        return cls(
            row["id"],
            row["source"],
            row["text"],
            quantities,
            system,
            tuple(Explanations(tuple(each["numbers"]), tuple(each["unknowns"])) for each in row["explanations"]),
            tuple(map(tuple, row["unread_explanations"])),
            tuple(map(tuple, row["roots"])),
            tuple(row["asked"]),
            row["answer"],
            row["decline"],
            row["aligned"],
            row["model_labelled"],
            tuple(row.get("units") or ()),
            tuple(Rephrasing(**each) for each in row.get("rephrasings") or ()),
        )
