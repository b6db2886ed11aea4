"""BLEURT in PyTorch, from a Hub id or a folder."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

import torch
import transformers
from safetensors import SafetensorError

# lucadiliello's ports of BLEURT-20 are RemBERT under other names.
_PORT_KEYS = {
    r"^bleurt\.encoder\.embedding_projection": "rembert.encoder.embedding_hidden_mapping_in",
    r"^bleurt\.": "rembert.",
}
_BATCH_SIZE = 32


def _load(checkpoint: str) -> tuple[Any, Any]:
    settings, _ = transformers.PreTrainedConfig.get_config_dict(checkpoint)
    if settings.pop("model_type", None) == "bleurt":
        embedding_size = settings.get("embedding_size")
        config = transformers.RemBertConfig(
            **settings | {"input_embedding_size": embedding_size or settings["hidden_size"], "num_labels": 1}
        )
        model, report = transformers.RemBertForSequenceClassification.from_pretrained(
            checkpoint, config=config, key_mapping=_PORT_KEYS, output_loading_info=True
        )
        if not embedding_size:  # such a port has no projection
            model.rembert.encoder.embedding_hidden_mapping_in = torch.nn.Identity()
            report["missing_keys"] = {key for key in report["missing_keys"] if "embedding_hidden_mapping_in" not in key}
        tokenizer = transformers.DebertaV2Tokenizer.from_pretrained(checkpoint)
    else:
        model, report = transformers.AutoModelForSequenceClassification.from_pretrained(
            checkpoint, output_loading_info=True, trust_remote_code=False
        )
        tokenizer = transformers.AutoTokenizer.from_pretrained(checkpoint, trust_remote_code=False)
    if report["missing_keys"] or model.config.num_labels != 1:
        raise ValueError("it is no BLEURT checkpoint: some weights are missing, or it has more than one output")
    if set(tokenizer.get_vocab()) <= set(tokenizer.all_special_tokens):  # what transformers makes of no files
        raise ValueError("its tokenizer's files are missing")
    return model.eval(), tokenizer


@torch.no_grad()
def bleurt_score(
    checkpoint: str, predictions: Sequence[str | None], references: Sequence[Sequence[str]]
) -> dict[str, Any]:
    """The mean over predictions of the best score over references, times 100; or None and the reason."""
    try:
        model, tokenizer = _load(checkpoint)
    except (OSError, ValueError, RuntimeError, SafetensorError) as error:
        return {"bleurt": None, "bleurt_error": f"could not load {checkpoint}: {error}"}
    pairs = [
        (reference, each or "") for each, group in zip(predictions, references, strict=True) for reference in group
    ]
    scores: list[float] = []
    for start in range(0, len(pairs), _BATCH_SIZE):
        firsts, seconds = map(list, zip(*pairs[start : start + _BATCH_SIZE], strict=True))
        inputs = tokenizer(
            firsts,
            seconds,
            padding=True,
            truncation=True,
            max_length=512,
            return_token_type_ids=True,
            return_tensors="pt",
        )
        scores += model(**inputs).logits[:, 0].tolist()
    stream = iter(scores)
    return {"bleurt": 100 * fmean(max([next(stream) for _ in group]) for group in references)}
