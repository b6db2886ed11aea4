import json
import re

import pytest
import torch
import transformers
from safetensors.torch import load_file, save_file
from support import PEN, needs_shared, tiny_tokenizer

import eptx

PREDICTIONS, REFERENCES = ["the pens left", "the cats"], [["the pens mia has", "the pens left"], ["the dogs"]]
SIZES = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16, "num_labels": 1}


@pytest.fixture(scope="module")
def metric():
    return eptx.metrics.load("plausibility")


@needs_shared
@pytest.mark.parametrize(("split", "table_4"), [("dev", (60.26, 78.02, 346.7)), ("test", (59.32, 77.99, 342.9))])
def test_it_reproduces_the_papers_p1_only_rows(metric, split, table_4):
    records = {each["_id"]: each for each in json.loads((PEN / "dataset/pen.json").read_bytes())}
    predictions, references = [], []
    for key, output in json.loads((PEN / f"p1-only-outputs/{split}.json").read_bytes()).items():
        record = records[key]
        unknowns = dict.fromkeys(re.findall(r"\b(?!N_)[a-zA-Z]\w*", " ".join(record["equations"])))
        slots = {each["key"]: each["key"] for each in record["numbers"]} | {
            name: f"X_{i:02}" for i, name in enumerate(unknowns)
        }
        for name, slot in slots.items():
            if group := [each[name] for each in record["explanations"].values() if each.get(name)]:
                predictions.append(output.get(slot, ""))
                references.append(group)
    scores = metric.compute(predictions=predictions, references=references)
    assert (scores["bleu"], scores["rouge_l"], scores["cider"]) == pytest.approx(table_4, abs=0.2)


def test_the_ends_of_the_scale(metric):
    phrases = ["the number of red pens", "a price for each cap"]
    references = [[each] for each in phrases]
    assert metric.compute(predictions=phrases, references=references) == pytest.approx(
        {"bleu": 100, "rouge_l": 100, "cider": 1000}
    )
    assert metric.compute(predictions=[None, ""], references=references) == {"bleu": 0, "rouge_l": 0, "cider": 0}


def best_mean(model, tokenizer):
    def score(reference, prediction):
        return model.eval()(
            **tokenizer(reference, prediction, return_token_type_ids=True, return_tensors="pt")
        ).logits.item()

    return 50 * sum(
        max(score(each, ours) for each in group) for ours, group in zip(PREDICTIONS, REFERENCES, strict=True)
    )


def test_bleurt_in_berts_format(metric, tmp_path):
    torch.manual_seed(0)
    model = transformers.BertForSequenceClassification(
        transformers.BertConfig(vocab_size=200, initializer_range=0.5, **SIZES)
    )
    model.save_pretrained(tmp_path)
    tiny_tokenizer().save_pretrained(tmp_path)
    scores = metric.compute(predictions=PREDICTIONS, references=REFERENCES, bleurt=str(tmp_path))
    assert scores["bleurt"] == pytest.approx(best_mean(model, tiny_tokenizer()), abs=1e-3)


@pytest.mark.parametrize("embedding", [{"embedding_size": 8}, {"embedding_size": None}, {}])
def test_bleurt_in_the_format_of_the_bleurt_20_port(metric, tmp_path, embedding):
    torch.manual_seed(0)
    pieces = ["[PAD]", "[CLS]", "[SEP]", "[UNK]", "[MASK]", "▁the", "▁pens", "▁left", "▁cats", "▁dogs"]
    tokenizer = transformers.DebertaV2Tokenizer(vocab=[(each, -1.0) for each in pieces])
    tokenizer.save_pretrained(tmp_path)
    size = embedding.get("embedding_size")
    config = transformers.RemBertConfig(vocab_size=16, input_embedding_size=size or 16, initializer_range=0.5, **SIZES)
    model = transformers.RemBertForSequenceClassification(config)
    if not size:
        model.rembert.encoder.embedding_hidden_mapping_in = torch.nn.Identity()
    weights = {
        name.replace("embedding_hidden_mapping_in", "embedding_projection").replace("rembert.", "bleurt."): tensor
        for name, tensor in model.state_dict().items()
    }
    save_file(weights, tmp_path / "model.safetensors")
    (tmp_path / "config.json").write_text(json.dumps(SIZES | {"model_type": "bleurt", "vocab_size": 16} | embedding))
    scores = metric.compute(predictions=PREDICTIONS, references=REFERENCES, bleurt=str(tmp_path))
    assert scores["bleurt"] == pytest.approx(best_mean(model, tokenizer), abs=1e-3)


@pytest.mark.parametrize("lost", ["weights", "tokenizer"])
def test_missing_bleurt_weights_are_reported_not_replaced(metric, tmp_path, lost):
    model = transformers.BertForSequenceClassification(transformers.BertConfig(vocab_size=200, **SIZES))
    model.save_pretrained(tmp_path)
    if lost == "weights":
        tiny_tokenizer().save_pretrained(tmp_path)
        weights = load_file(tmp_path / "model.safetensors")
        del weights["classifier.weight"]
        save_file(weights, tmp_path / "model.safetensors")
    scores = metric.compute(predictions=PREDICTIONS, references=REFERENCES, bleurt=str(tmp_path))
    assert scores["bleurt"] is None
    assert lost in scores["bleurt_error"].removeprefix(f"could not load {tmp_path}")
