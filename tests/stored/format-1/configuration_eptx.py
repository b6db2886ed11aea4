try:
    from eptx import EPTXConfig
except ImportError as error:
    raise ImportError(
        "This model needs the eptx package, which is not on PyPI: run `pip install .` in a clone of its repository."
    ) from error
