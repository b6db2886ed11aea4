"""Keeps transformers from printing what tells our users nothing."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from logging import LogRecord
from typing import Any

from transformers.utils import logging


def hush_default_model(folder: str) -> None:
    """`pipeline()` warns that a default model may change on the Hub. Ours is part of the package."""
    logging.get_logger("transformers.pipelines").addFilter(
        lambda record: not record.getMessage().startswith(f"No model was supplied, defaulted to {folder} ")
    )


@contextmanager
def quiet_loading() -> Iterator[None]:
    """No progress bar for a split second's work, and no table of faulty tensors before an error that names them."""
    logger, held = logging.get_logger("transformers.modeling_utils"), []

    def hold_report(record: LogRecord) -> bool:
        is_report = "LOAD REPORT" in record.getMessage()
        if is_report:
            held.append(record)
        return not is_report

    def hide_bar(factory: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        return factory(*args, **kwargs | {"disable": True})

    logger.addFilter(hold_report)
    previous = logging.set_tqdm_hook(hide_bar)
    try:
        yield
    finally:
        logging.set_tqdm_hook(previous)
        logger.removeFilter(hold_report)
    for record in held:
        logger.handle(record)
