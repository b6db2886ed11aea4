import pytest
import torch
from support import LABELS, LATE, STEPWISE, TEXTS, WIDE, overfit, tiny_model, training_batch
from transformers import AutoModel, pipeline

from eptx import EPTXConfig
from eptx.answering.verdict import judge
from eptx.records import Role, Slot

PAPER = {"max_explanation_tokens": 8, "max_steps": 12, "decoder_dropout": 0.0}


def assert_learned(results, labels):
    for result, label in zip(results, labels, strict=True):
        expected = label.get("answer") or int(label["solution"][label.get("asked", "x")[0]])
        assert result["answers"] == [expected]
        phrases = [each["explanation"] for each in result["numbers"] + result["unknowns"] * ("query" not in label)]
        assert [each.lower() for each in filter(None, phrases)] == list(label["explanations"].values())


def test_a_tiny_model_learns_everything_explanations_included(trained):
    assert_learned(pipeline("math-explain", model=trained)(TEXTS), LABELS)


def test_the_papers_architecture_learns_too():
    model = overfit(tiny_model(kind="electra", **PAPER, decoder_layers=2), LABELS[:3], steps=300)
    assert_learned(pipeline("math-explain", model=model)(TEXTS[:3]), LABELS[:3])


@pytest.mark.parametrize("variant", ["eptx", "xf", "xu", "p1-only"])
def test_variants_have_the_papers_losses(variant):
    model = tiny_model(kind="electra", variant=variant, **PAPER)
    output = model(**training_batch(model, LABELS[:3]))
    assert set(output.losses) == {"count", "phrases", "equations"} - ({"equations"} if variant == "p1-only" else set())
    assert output.loss.item() == pytest.approx(sum(output.losses.values()).item())
    prediction = model.generate(**model.processor(TEXTS[0]))[0]
    assert prediction.explanations.unknowns
    assert bool(prediction.proposals) == (variant != "p1-only")


@pytest.mark.parametrize(
    ("variant", "reads_text", "reads_phrases"), [("eptx", True, True), ("xf", False, True), ("xu", True, False)]
)
def test_each_variant_reads_what_it_should(variant, reads_text, reads_phrases):
    model = tiny_model(variant=variant, **PAPER)

    def loss(label):
        return model(**training_batch(model, [label])).losses["equations"].item()

    label = LABELS[0]
    assert (loss(label | {"text": label["text"].replace("loses", "packs")}) != loss(label)) == reads_text
    assert (loss(label | {"explanations": label["explanations"] | {"9": "the eggs"}}) != loss(label)) == reads_phrases


@pytest.mark.parametrize("kind", ["roberta", "distilbert", "electra"])
def test_other_encoders(kind):
    model = tiny_model(kind=kind, **LATE | {"pack_sequences": False, "word_skip": 0.0})
    assert torch.isfinite(model(**training_batch(model)).loss)


@pytest.mark.parametrize("settings", [LATE, PAPER])
def test_saving_and_batch_size_change_no_answer(settings, tmp_path):
    model = overfit(tiny_model(**settings), LABELS[:3], steps=20)
    model.save_pretrained(tmp_path)
    reloaded = pipeline("math-explain", model=AutoModel.from_pretrained(tmp_path))
    assert reloaded(TEXTS, batch_size=1) == pipeline("math-explain", model=model)(TEXTS)


def test_mixed_precision_takes_a_step():
    model = tiny_model(**LATE).train()
    with torch.autocast("cpu", torch.bfloat16):
        loss = model(**training_batch(model)).loss
    loss.backward()
    assert all(each.grad.isfinite().all() for each in model.parameters() if each.grad is not None)


@pytest.mark.parametrize("settings", [{"variant": "xg"}, {"format_version": 3}])
def test_bad_settings_are_named(settings):
    with pytest.raises(ValueError, match=r"variant|upgrade"):
        EPTXConfig(**settings)


def test_steps_units_calls_and_reused_results_are_learned():
    shared = {
        "text": "Leo has 9 pens and 4 more caps. How many boxes of 6 does he pack?",
        "let": {"a": "9 + 4"},
        "equations": ["x = ceil(a / 6) * a"],
        "explanations": {"9": "the pens", "4": "more caps", "6": "each box", "a": "the caps", "x": "the total"},
        "answer_unit": "",
    }
    model = overfit(tiny_model(**WIDE), [STEPWISE, shared], steps=200)
    verdicts = [
        judge(each, model.config) for each in model.generate(**model.processor([STEPWISE["text"], shared["text"]]))
    ]
    assert [each.answers for each in verdicts] == [(46,), (39,)]
    assert [each.prediction.units for each in verdicts] == [["eggs"], [""]]
    assert [next(each.best.system.nodes()).name for each in verdicts] == ["the eggs mia packs", "the caps"]
    assert [step[0] for step in verdicts[1].best.proposal.steps].count(1) == 1  # 9 + 4 is written once


def test_the_processors_batch_moves_as_a_tokenizers_does(trained):
    batch = trained.processor(TEXTS, return_tensors="pt", padding=True)
    assert batch.to("meta")["tokens"].input_ids.is_meta
    assert judge(trained.generate(**batch.to("cpu"))[0], trained.config).answers == (7,)


def test_as_published_a_prompt_is_seven_tokens_and_its_padding_is_hidden():
    model = tiny_model(kind="electra", **PAPER)
    inputs, prompter = model.processor(TEXTS[0]), model._prompter()
    states = model.encode(inputs["tokens"])
    text = model._views().text(inputs["tokens"], states, inputs["readings"], [1])
    prompts = prompter.prompts(text, inputs["readings"], [Slot(0, Role.NUMBER, 0), Slot(0, Role.NUMBER, 1)])
    windows = model.processor.tokenizer.batch_decode(prompts.token_ids[:, 3:-1])
    assert windows == ["mia has 9 pens and 4 [PAD]", "9 pens and 4 caps. she"]
    lexicon, source = prompter.source(inputs["tokens"], states)
    ends = [
        prompter.decoder.states(lexicon, source.read_by(prompts.owners), prompts, fed)[:, -1]
        for fed in (prompts.token_ids, prompts.token_ids.masked_fill(~prompts.mask, 9))
    ]
    torch.testing.assert_close(*ends)
