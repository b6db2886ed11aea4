import os
import tempfile

# Set before the libraries are imported: tests keep out of the user's caches, and tiny models run best on one thread.
if "PYTEST_XDIST_WORKER" not in os.environ:  # the workers share one, so that each data set is built once
    _HOME = tempfile.TemporaryDirectory(prefix="eptx-tests-")
    os.environ["HF_HOME"] = _HOME.name
os.environ |= {"HF_HUB_DISABLE_TELEMETRY": "1", "OMP_NUM_THREADS": "1", "NO_PROXY": "127.0.0.1"}
os.environ["HF_UPDATE_DOWNLOAD_COUNTS"] = "0"

import pytest
from hypothesis import settings
from stand_ins import hub, served_upstream, upstream  # noqa: F401
from support import LATE, overfit, tiny_backbone, tiny_model, tiny_tokenizer
from transformers import pipeline

settings.register_profile("seeded", derandomize=True, max_examples=150, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def trained():
    return overfit(tiny_model(**LATE))


@pytest.fixture(scope="session")
def trained_folder(trained, tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    trained.save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def backbone_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("backbone")
    tiny_backbone().save_pretrained(folder)
    tiny_tokenizer().save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def english():
    return pipeline("math-explain")
