"""eptx cross-validate, export and publish"""

from argparse import Namespace
from pathlib import Path

from ..hub.loading import load, locate
from ..hub.uploading import upload_dataset, upload_model


def cross_validate(arguments: Namespace) -> None:
    from ..training import cross_validation
    from ..training.recipe import load_recipe

    scores = cross_validation.cross_validate(load_recipe(arguments.recipe, arguments.overrides))
    print("Folds:", ", ".join(f"{each:.2f}" for each in scores["folds"]))
    print(f"Correctness: mean {scores['mean']:.2f}, standard error {scores['standard_error']:.2f}")


def export(arguments: Namespace) -> None:
    from ..datasets_scripts.export import export_datasets, exported_files

    names = export_datasets(arguments.folder, arguments.datasets, arguments.data_dir)
    print(f"Wrote {', '.join(names)} to {arguments.folder}")
    if arguments.push_to:
        files = exported_files(arguments.folder)
        print(upload_dataset(arguments.folder, files, arguments.push_to, arguments.private or None))


def publish(arguments: Namespace) -> None:
    """Uploads the model's files as they are, so float16 weights stay float16 and an edited card stays edited."""
    folder = Path(locate(arguments.model))
    if not folder.is_dir():
        raise ValueError(f"{arguments.model} is neither a folder nor a shipped model")
    load(folder).processor  # noqa: B018 - refuses a folder that nobody could load
    print(upload_model(folder, arguments.repo_id, private=arguments.private or None, replace_card=True))
