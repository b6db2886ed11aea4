"""What the builders share: the features, and a cache key that follows the source files."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import datasets

from .labels import parse_label
from .problem import FEATURES, Problem, Row

_PACKAGE = Path(__file__).parent.parent
DATA = _PACKAGE / "data"
_READERS = ("algebra", "reading", "datasets_scripts")


def labels_by_id(path: Path) -> dict[str, dict[str, Any]]:
    """Our labels for a public set, whose texts and answers stay upstream."""
    return {each["id"]: each for each in map(json.loads, path.read_bytes().splitlines())}


def labelled_problem(record: dict[str, Any], labels: dict[str, dict[str, Any]], source: str, key: str) -> Problem:
    """An upstream record, with our label for it if there is one."""
    return replace(parse_label(record | labels.get(key, {}), source, key), model_labelled=key in labels)


@dataclass
class ProblemConfig(datasets.BuilderConfig):
    content_hash: str = ""


class ProblemBuilder(datasets.GeneratorBasedBuilder):
    """`datasets` serves stale rows unless the config changes, so it holds a hash of the local sources and readers."""

    BUILDER_CONFIG_CLASS = ProblemConfig

    def __init__(self, config_name: str, sources: Iterable[Path] = (), **kwargs: Any) -> None:
        digest = hashlib.sha256()
        code = [path for folder in _READERS for path in sorted(_PACKAGE.glob(f"{folder}/*.py"))]
        for path in [*code, *sources]:
            digest.update(path.name.encode() + path.read_bytes())
        super().__init__(config_name=config_name, content_hash=digest.hexdigest(), **kwargs)

    def _info(self) -> datasets.DatasetInfo:
        return datasets.DatasetInfo(description=self.__doc__ or "", features=FEATURES)

    def _generate_examples(self, problems: Iterable[Problem]) -> Iterator[tuple[int, Row]]:
        return enumerate(problem.to_row() for problem in problems)

    @staticmethod
    def _splits(problems: dict[str, list[Problem]]) -> list[datasets.SplitGenerator]:
        return [
            datasets.SplitGenerator(name, gen_kwargs={"problems": tuple(members)})
            for name, members in problems.items()
            if members
        ]

    def load(self) -> datasets.DatasetDict:
        self.download_and_prepare()
        return self.as_dataset()


class UpstreamBuilder(ProblemBuilder):
    """Reads files of a public repository at a pinned commit, or of a copy of it.

    `data_dir` is the copy, or holds it as `FOLDER`.
    """

    UPSTREAM: str
    FOLDER: str

    def __init__(
        self,
        config_name: str,
        files: dict[str, str],
        data_dir: str | Path | None,
        labels: Iterable[Path] = (),
        **kwargs: Any,
    ) -> None:
        self.files = files
        if data_dir and Path(data_dir, self.FOLDER).expanduser().is_dir():
            data_dir = Path(data_dir, self.FOLDER)
        self.local = {key: Path(data_dir, name).expanduser() for key, name in files.items()} if data_dir else {}
        for path in self.local.values():
            if not path.is_file():
                raise FileNotFoundError(f"{path} is missing: the data folder must be a copy of {self.UPSTREAM}")
        super().__init__(config_name, [*self.local.values(), *labels], **kwargs)

    def _read_files(self, manager: datasets.DownloadManager) -> dict[str, str]:
        try:
            paths = self.local or manager.download({key: f"{self.UPSTREAM}/{name}" for key, name in self.files.items()})
        except Exception as error:  # each HTTP client below `datasets` has errors of its own
            raise ConnectionError(f"could not download {self.UPSTREAM} ({error}); give a local data folder") from error
        return {key: Path(path).read_text(encoding="utf-8-sig") for key, path in paths.items()}
