"""Solves math word problems and shows its reasoning. Importing it registers the Auto classes and the pipeline."""

import sys
from pathlib import Path

__version__ = "0.2.0"
__all__ = [
    "RESULT_FEATURES",
    "DataCollatorForProblems",
    "EPTXConfig",
    "EPTXModel",
    "EPTXProcessor",
    "MathExplainPipeline",
    "NEPTConfig",
    "NEPTModel",
    "metrics",
    "pretrained",
]


def _is_the_command() -> bool:
    """Whether this process is `eptx ...` or `python -m eptx ...`."""
    if not 0 < len(sys.argv) < len(sys.orig_argv):
        return False
    program = sys.orig_argv[-len(sys.argv)]  # what follows the interpreter's own options
    return Path(program).name in ("eptx", "eptx.exe")


# These imports take seconds. The command makes them itself, once it has checked its arguments and files.
if not _is_the_command():
    from . import metrics
    from .configuration_eptx import EPTXConfig
    from .configuration_nept import NEPTConfig
    from .hub.loading import pretrained
    from .modeling_eptx import EPTXModel
    from .modeling_nept import NEPTModel
    from .pipelines import MathExplainPipeline, registration
    from .processing_eptx import EPTXProcessor

    registration.register()


def __getattr__(name: str) -> object:
    # These import `datasets`, which is slow and which solving doesn't need.
    if name == "RESULT_FEATURES":
        from .pipelines.features import RESULT_FEATURES

        return RESULT_FEATURES
    if name == "DataCollatorForProblems":
        from .training.collator import DataCollatorForProblems

        return DataCollatorForProblems
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
