import re
from argparse import Namespace

import pytest
import torch
from support import run_python

from eptx.cli import common, main
from eptx.hub.loading import SHIPPED


@pytest.mark.parametrize(
    ("arguments", "status"), [(["--help"], 0), (["solve", "--no-such"], 2), (["solve", "--file", "missing.csv"], 2)]
)
@pytest.mark.parametrize("as_script", [False, True])
def test_help_and_mistakes_load_no_large_library(tmp_path, arguments, status, as_script):
    (tmp_path / "eptx").write_text("import sys\nfrom eptx.cli import main\nsys.exit(main())")
    done = run_python("-X", "importtime", *([tmp_path / "eptx"] if as_script else ["-m", "eptx"]), *arguments)
    imported = set(re.findall(r"\| +(\w+)$", done.stderr, re.MULTILINE))
    assert done.returncode == status and "argparse" in imported
    assert not imported & {"torch", "transformers", "sympy", "numpy", "openpyxl"}


def test_the_help_names_the_shipped_models(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "300")
    with pytest.raises(SystemExit):
        main(["solve", "--help"])
    assert " or ".join(SHIPPED.values()) in capsys.readouterr().out


@pytest.mark.parametrize(("has_cuda", "expected"), [(True, "cuda"), (False, "cpu")])
@pytest.mark.parametrize("model", [None, "folder"])
def test_the_default_device_is_never_mps(monkeypatch, has_cuda, expected, model):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: has_cuda)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    monkeypatch.setattr(common, "_pipeline", lambda name, device, dtype, backend: lambda text: device)
    assert common.make_solver(Namespace(model=model, device=None, dtype="float32", backend=None))("2 + 2") == expected
