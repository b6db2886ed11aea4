"""What the three modules share."""

import json
import threading
from typing import Any

import datasets
import evaluate

_LOCK = threading.RLock()  # a module collects its inputs in itself


class JsonMetric(evaluate.Metric):
    """Carries its inputs as JSON, since Arrow takes neither mixed types nor a leading None.

    `evaluate.load` takes the first Metric in a script's namespace, so scripts import this module, not this class.
    """

    COLUMNS: tuple[str, ...] = ("predictions", "references")

    def _info(self) -> evaluate.MetricInfo:
        features = datasets.Features({name: datasets.Value("string") for name in self.COLUMNS})
        return evaluate.MetricInfo(description=self.__doc__ or "", citation="", features=features)

    def add_batch(self, **columns: Any) -> None:
        """Adds many problems."""
        given = {
            name: [json.dumps(each, default=str) for each in values]
            for name, values in columns.items()
            if values is not None
        }
        if given.keys() != set(self.COLUMNS) or len({len(values) for values in given.values()}) != 1:
            raise ValueError(f"give {', '.join(self.COLUMNS)}, all of one length")
        if not given["predictions"]:
            raise ValueError("there is nothing to score")
        super().add_batch(**given)

    def add(self, **values: Any) -> None:
        """Adds one problem."""
        plural = {"prediction": "predictions", "reference": "references"}
        self.add_batch(**{plural.get(name, name): [value] for name, value in values.items()})

    def compute(self, **arguments: Any) -> Any:
        """Scores the problems given and added; the module's card lists the options."""
        with _LOCK:
            return super().compute(**arguments)

    def _compute(self, **arguments: Any) -> dict[str, Any]:
        columns = {name: list(map(json.loads, arguments.pop(name))) for name in self.COLUMNS}
        return self.score(**columns, **arguments)

    def score(self, *args: Any, **kwargs: Any) -> dict[str, Any]:
        raise NotImplementedError
