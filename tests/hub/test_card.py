import pytest
from huggingface_hub import DatasetCard, ModelCard
from support import LABELS, NOUN_MWP, needs_shared, write_lines

from eptx import EPTXConfig
from eptx.configuration_shared import PAPER_OPERATORS
from eptx.datasets_scripts import NAMES
from eptx.datasets_scripts.export import export_datasets
from eptx.hub.card import model_card
from eptx.hub.credits import credit_for


def run(name, problems=10, passes=1, minutes=1, hardware="CPU, 1 thread(s)"):
    return {"minutes": minutes, "hardware": hardware, "data": [{"name": name, "problems": problems, "passes": passes}]}


def card_of(*runs, **settings):
    summary = {"backbone": "org/encoder", "stages": list(runs), "dev": {"gsm8k": 41.5}}
    return ModelCard(model_card(EPTXConfig(training_summary=summary, **settings), 10**6))


def test_runs_are_added_up():
    card = card_of(
        run("pen, model-labelled", 2000, 1.5, 100, "CPU, 1 then 2 threads"),
        run("pen, model-labelled", 1000, 4, 40, "2 × CPU, 2 thread(s)"),
        run("gsm8k", minutes=10, hardware="NVIDIA H100"),
    )
    assert "| pen, model-labelled | 2,000 | 3.5 |" in card.text
    assert "2.5 hours on NVIDIA H100 and up to 4 CPU threads" in card.text
    assert "PEN is by" in card.text and "Cobbe" in card.text
    assert (card.data.license, card.data.pipeline_tag) == ("mit", "math-explain")
    assert (card.data.base_model, card.data.datasets) == ("org/encoder", ["pen", "openai/gsm8k"])
    assert card.data.tags == ["eptx", "math-word-problems"]
    assert [(each.dataset_type, each.metric_value) for each in card.data.eval_results] == [("openai/gsm8k", 41.5)]


@pytest.mark.parametrize("name", ["pencils.jsonl", "pen.jsonl", "written-by-me.jsonl"])
def test_a_label_file_gets_nobodys_credit_or_licence(name):
    card = card_of(run(name))
    assert "PEN" not in card.text and "written-*" not in card.text
    assert (card.data.license, card.data.datasets) == ("unknown", None)


def test_noun_mwps_licence_passes_to_a_model():
    assert card_of(run("written-noun-ko"), run("noun-mwp-fold0")).data.license == "cc-by-nc-sa-4.0"


def test_the_limits_name_the_models_own_operators():
    assert "only `+ - * / ^ gcd`" in card_of(operators=f"{PAPER_OPERATORS} gcd").text


def test_every_data_set_has_a_credit():
    assert not [name for name in NAMES if not credit_for(name)]


@needs_shared
def test_an_export_states_its_licence(tmp_path):
    export_datasets(tmp_path, ["noun-mwp"], str(NOUN_MWP))
    assert DatasetCard.load(tmp_path / "README.md").data.license == "cc-by-nc-sa-4.0"
    export_datasets(tmp_path, [str(write_lines(tmp_path / "pencils.jsonl", LABELS))])
    card = DatasetCard.load(tmp_path / "README.md")
    assert card.data.license == "unknown" and "PEN" not in card.text
