"""A config's `training_summary`, which has an entry for each run, added up."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PureWindowsPath
from typing import Any


@dataclass(frozen=True)
class DataUse:
    name: str  # with ", model-labelled" where that is so
    problems: int
    passes: float


@dataclass(frozen=True)
class Training:
    backbone: str
    duration: str
    hardware: str
    data: list[DataUse]
    dev: dict[str, float]

    @property
    def sources(self) -> list[str]:
        return list(dict.fromkeys(each.name.removesuffix(", model-labelled") for each in self.data))


def public_name(backbone: str) -> str:
    """A Hub id as it is, and of a local path only the last part."""
    is_hub_id = re.fullmatch(r"\w[\w.-]*/[\w.-]+", backbone)
    return backbone if is_hub_id else PureWindowsPath(backbone).name  # which splits at either kind of slash


def _hardware(descriptions: Sequence[str]) -> str:
    """Each is like "NVIDIA H100" or "2 × CPU, 1 thread(s)". Of the CPU runs, the widest stands for all."""
    parts = [each for each in dict.fromkeys(descriptions) if "CPU," not in each]
    threads = 0
    for description in set(descriptions).difference(parts):
        processes, _, each = description.partition("CPU,")
        threads = max(threads, int(processes.strip(" ×") or 1) * max(map(int, re.findall(r"\d+", each))))
    if threads:
        parts.append("one CPU thread" if threads == 1 else f"up to {threads} CPU threads")
    return " and ".join(parts)


def add_up(summary: dict[str, Any]) -> Training:
    sizes: dict[str, int] = defaultdict(int)
    seen: dict[str, float] = defaultdict(float)
    for run in summary["stages"]:
        for source in run["data"]:
            sizes[source["name"]] = max(sizes[source["name"]], source["problems"])
            seen[source["name"]] += source["problems"] * source["passes"]
    minutes = sum(run["minutes"] for run in summary["stages"])
    return Training(
        public_name(summary["backbone"]),
        f"{minutes / 60:.1f} hours" if minutes >= 120 else f"{minutes:.1f} minutes",
        _hardware([run["hardware"] for run in summary["stages"]]),
        [DataUse(name, size, seen[name] / size) for name, size in sizes.items()],
        summary["dev"],
    )
