"""Keeps a forked worker, such as one of `dataset.map(..., num_proc=2)`, from hanging."""

import os
from functools import cache, partial

import torch


@cache
def use_one_thread_after_forks() -> None:
    """A child inherits OpenMP's pool without its threads, and its first parallel operation would wait for them forever.

    That operation may be the unpickling of the model, so it can't wait until something is solved.
    """
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=partial(torch.set_num_threads, 1))
