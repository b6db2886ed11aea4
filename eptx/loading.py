"""Finding and loading models."""

from pathlib import Path
from typing import Any

from transformers import AutoModel

from .modeling_shared import SolverModel
from .processing_eptx import EPTXProcessor

SHIPPED = {"en": "eptx-small-en", "ko": "nept-small-ko"}


def pretrained(name: str) -> str:
    """The folder of a shipped model, for `from_pretrained`."""
    if name not in SHIPPED.values():
        raise ValueError(f"{name!r} is not a shipped model; they are {' and '.join(SHIPPED.values())}")
    return str(Path(__file__).parent / "checkpoints" / name)


def locate(name: str | Path) -> str:
    """A shipped name, a folder or a Hub id, as `from_pretrained` takes it."""
    return pretrained(str(name)) if name in SHIPPED.values() and not Path(name).is_dir() else str(name)


def load(name: str | Path, **settings: Any) -> tuple[SolverModel, EPTXProcessor]:
    model = AutoModel.from_pretrained(locate(name), trust_remote_code=False, **settings)
    if not isinstance(model, SolverModel):
        raise ValueError(f"{name} is not an EPT-X or N-EPT model")
    return model, EPTXProcessor.from_pretrained(locate(name), trust_remote_code=False)
