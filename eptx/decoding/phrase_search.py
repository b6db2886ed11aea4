"""The explanation decoder as a search state: all phrases of a batch are written together."""

import torch
from torch import Tensor

from ..layers.explanation_decoder import ExplanationDecoder, Lexicon, Prompts, Source
from .search import NEVER

_LONGEST_STUTTER = 8


def stutters(history: Tensor) -> Tensor:
    """The next tokens that would say the last words twice in a row. (n, length) -> (n, at most 8), padded with -1."""
    length, device = history.shape[1], history.device
    sizes = torch.arange(1, min(_LONGEST_STUTTER, (length + 1) // 2) + 1, device=device)[:, None]
    back = torch.arange(1, _LONGEST_STUTTER, device=device)  # how far from the end a token is
    is_same = history[:, None, (length - back).clamp(min=0)] == history[:, (length - back - sizes).clamp(min=0)]
    repeats = (is_same | (back >= sizes)).all(dim=2)  # (n, sizes)
    return history[:, length - sizes[:, 0]].masked_fill(~repeats, -1)


class PhraseSearch:
    """A row is skipped, by ending at once, only if it is not `required` and skipping is likelier than not.

    As published, skipping competes in the beam like any phrase.
    """

    def __init__(
        self,
        decoder: ExplanationDecoder,
        lexicon: Lexicon,
        source: Source,
        prompts: Prompts,
        required: Tensor,
        max_tokens: int,
        block_stutter: bool,
    ) -> None:
        self.decoder = decoder
        self.lexicon = lexicon
        self.source = source.read_by(prompts.owners)
        self.prompts = prompts
        self.required = required
        self.max_tokens = max_tokens
        self.block_stutter = block_stutter
        self.cache = decoder.body.new_cache()
        self.tokens = lexicon.choices(self.source)  # (n, choices)
        self.history = prompts.token_ids[:, :0]  # (n, length)

    def log_probs(self) -> Tensor:
        length = self.history.shape[1]
        fed = self.history[:, -1:] if length else self.prompts.token_ids
        position = self.prompts.token_ids.shape[1] + length - fed.shape[1]
        hidden = self.decoder.states(self.lexicon, self.source, self.prompts, fed, position, self.cache)[:, -1:]
        probabilities = self.decoder.probabilities(
            self.lexicon, self.source, self.prompts.anchors, hidden, fed[:, -1:]
        )[:, 0]
        is_end = torch.arange(probabilities.shape[-1], device=fed.device) == 0
        if length == 0 and self.decoder.as_published:
            banned = is_end & self.required[:, None]
        elif length == 0:
            banned = is_end != ((probabilities[:, :1] > 0.5) & ~self.required[:, None])
        elif length == self.max_tokens:
            return torch.where(is_end, probabilities.clamp(min=1e-30).log(), NEVER)
        elif self.block_stutter:
            banned = (self.tokens[:, None] == stutters(self.history)[..., None]).any(dim=1)
        else:
            return probabilities.log()
        return probabilities.log().masked_fill(banned, NEVER)

    def ends(self, choices: Tensor) -> Tensor:
        return choices == 0

    def advance(self, parents: Tensor, choices: Tensor, same_rows: bool) -> None:
        self.history = torch.cat([self.history[parents], self.tokens[parents, choices][:, None]], dim=1)
        self.cache.reorder_cache(parents)
        if not same_rows:
            self.source = self.source.read_by(self.source.seats.owners_of(parents))
            self.prompts, self.tokens = self.prompts.select(parents), self.tokens.index_select(0, parents)
