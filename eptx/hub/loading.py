"""Finding and loading models."""

from pathlib import Path
from typing import Any

from huggingface_hub.errors import StrictDataclassError
from transformers import AutoConfig, AutoModel, PreTrainedModel

from ..configuration_shared import SolverConfig

SHIPPED = {"en": "eptx-small-en", "ko": "nept-small-ko"}


def pretrained(name: str) -> str:
    """The folder of a shipped model, for `from_pretrained`."""
    if name not in SHIPPED.values():
        raise ValueError(f"{name!r} is not a shipped model; they are {' and '.join(SHIPPED.values())}")
    return str(Path(__file__).parent.parent / "checkpoints" / name)


def locate(name: str | Path) -> str:
    """A shipped name, a folder or a Hub id, as `from_pretrained` takes it."""
    return pretrained(str(name)) if name in SHIPPED.values() and not Path(name).is_dir() else str(name)


def load(name: str | Path, **settings: Any) -> PreTrainedModel:
    place = locate(name)
    try:
        config = AutoConfig.from_pretrained(place, trust_remote_code=False)
    except StrictDataclassError as error:
        raise ValueError(f"the config of {name} has a bad value: {' '.join(str(error).split())}") from None
    except (OSError, ValueError) as error:
        if Path(place).is_dir():
            raise
        shipped = ", ".join(SHIPPED.values())
        raise OSError(f"{name} is no folder, no shipped model ({shipped}) and no Hub model in reach") from error
    if not isinstance(config, SolverConfig):
        raise ValueError(f"{name} is not an EPT-X or N-EPT model")
    return AutoModel.from_pretrained(place, trust_remote_code=False, **settings)
