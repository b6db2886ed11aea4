"""Smaller vocabularies: the words that explanations generate, and the tokens that a backbone keeps."""

import json
import re
from collections import Counter
from collections.abc import Sequence

from tokenizers import Tokenizer
from torch import nn
from transformers import PreTrainedModel, PreTrainedTokenizerBase, PreTrainedTokenizerFast

from ..datasets_scripts import Problem
from ..processing_eptx import EPTXProcessor


def explanation_vocabulary(problems: Sequence[Problem], processor: EPTXProcessor, size: int) -> list[int]:
    """The tokens most often needed where the text has none to copy."""
    counts: Counter[int] = Counter()
    for problem in problems:
        phrases = [phrase for told in problem.explanations[:1] for phrase in (*told.numbers, *told.unknowns)]
        phrases += [*problem.units, *(each.name for each in (problem.system.nodes() if problem.system else ()))]
        if words := " ".join(filter(None, phrases)):
            counts.update(sorted(set(processor.phrase_ids(words)) - set(processor.phrase_ids(problem.text))))
    return [token for token, _ in counts.most_common(size)]


def trim_vocabulary(
    backbone: PreTrainedModel, tokenizer: PreTrainedTokenizerBase, pattern: str
) -> PreTrainedTokenizerBase:
    """Keeps a Unigram tokenizer's special tokens and the pieces that match `pattern`, and their embeddings."""
    spec = json.loads(tokenizer.backend_tokenizer.to_str())
    if spec["model"]["type"] != "Unigram":
        raise ValueError("keep_tokens needs a Unigram (SentencePiece) tokenizer")
    pieces, special = spec["model"]["vocab"], set(tokenizer.all_special_ids)
    kept = [index for index, (piece, _) in enumerate(pieces) if index in special or re.fullmatch(pattern, piece)]
    if any(
        kept.index(index) != index for index in [*tokenizer.encode(""), tokenizer.pad_token_id, tokenizer.unk_token_id]
    ):
        raise ValueError("keep_tokens needs a tokenizer whose special tokens come first")
    spec["model"]["vocab"] = [pieces[index] for index in kept]
    for added in spec["added_tokens"]:
        added["id"] = kept.index(added["id"])
    backbone.set_input_embeddings(nn.Embedding.from_pretrained(backbone.get_input_embeddings().weight[kept].detach()))
    backbone.config.vocab_size = len(kept)
    return PreTrainedTokenizerFast(
        tokenizer_object=Tokenizer.from_str(json.dumps(spec)), **tokenizer.special_tokens_map
    )
