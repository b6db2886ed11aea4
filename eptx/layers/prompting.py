"""What the explanation decoder is given: the text to copy from, and a prompt for each phrase."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..configuration_eptx import EPTXConfig
from ..records import Reading, Role, Slot
from .explanation_decoder import ExplanationDecoder, Lexicon, Prompts, Source
from .expression_decoder import Memory
from .inputs import TokenBatch, pad
from .transformer import normalised

_WORD_LENGTH = 3  # one length for every word's vector keeps the logits at one scale whatever the encoder


class SolutionPrompts(nn.Module):
    """Turns a step's decoder state into the prompt for its name, and an unknown's vector into that for its unit."""

    def __init__(self, config: EPTXConfig) -> None:
        super().__init__()
        size = config.encoder_config.hidden_size
        self.step = nn.Linear(size, size)
        self.unit = nn.Linear(size, size)


@dataclass
class Prompter:
    config: EPTXConfig
    embeddings: nn.Embedding
    decoder: ExplanationDecoder
    solution_prompts: SolutionPrompts | None

    def source(self, tokens: TokenBatch, states: Tensor) -> tuple[Lexicon, Source]:
        """states: (batch, length, hidden)"""
        ids = torch.tensor(self.config.generated_token_ids(), device=states.device)
        vectors = self.embeddings(ids)
        if not self.config.as_published:
            vectors = _WORD_LENGTH * F.normalize(vectors, dim=-1, eps=1e-6)
        lexicon = Lexicon(self.embeddings, ids, vectors)
        [start], [end] = self.config.token_ids("start"), self.config.token_ids("end")
        copyable = tokens.mask & (tokens.input_ids != start) & (tokens.input_ids != end)
        return lexicon, self.decoder.read(lexicon, states, tokens.mask, tokens.input_ids, copyable)

    def _window(self, reading: Reading, slot: Slot) -> list[int]:
        """The paper's prompt, padded in the middle to one length: [CLS] explain: context [SEP]."""
        size, token_ids = self.config.window_size, self.config.token_ids
        if slot.role is Role.UNKNOWN:
            context = token_ids("variable") + token_ids(f"x{slot.place}")
        else:
            (start, end), ids = reading.tokens.numbers[slot.place], reading.tokens.ids
            if self.config.as_published:  # centred on the number's first token
                end = start + 1
            context = ids[max(start - size, 1) : min(end, start + max(size, 1))] + ids[end:-1][:size]
        length = max(2 * size + 1 if self.config.as_published else 3 * size, 4)
        context = (context + token_ids("pad") * length)[:length]
        return token_ids("start") + token_ids("explain") + context + token_ids("end")

    def _vectors(self, text: Memory, steps: Tensor | None, slots: Sequence[Slot]) -> Tensor:
        """(slots, hidden)"""
        tables = {Role.NUMBER: text.numbers, Role.UNKNOWN: text.unknowns}  # each (batch, entries, hidden)
        if self.solution_prompts:
            tables[Role.UNIT] = normalised(self.solution_prompts.unit(text.unknowns))
        if self.solution_prompts and steps is not None:
            tables[Role.STEP] = normalised(self.solution_prompts.step(steps))
        starts, width = {}, 0
        for role, table in tables.items():
            starts[role], width = width, width + table.shape[1]
        index = torch.tensor([(each.row, starts[each.role] + each.place) for each in slots], device=text.mask.device)
        return torch.cat(list(tables.values()), dim=1)[index[:, 0], index[:, 1]]

    def prompts(
        self, text: Memory, readings: Sequence[Reading], slots: Sequence[Slot], steps: Tensor | None = None
    ) -> Prompts:
        """steps: (batch, steps, hidden), the expression decoder's state after each step."""
        device = text.mask.device
        owners = torch.tensor([each.row for each in slots], device=device)
        anchors = torch.tensor(
            [readings[row].tokens.numbers[place][0] if role is Role.NUMBER else -1 for row, role, place in slots],
            device=device,
        )
        if self.config.explanation_prompt == "window":
            windows = pad([self._window(readings[each.row], each) for each in slots], 0, device)
            mask = windows != self.config.token_ids("pad")[0] if self.config.as_published else None
            return Prompts(owners, windows, None, anchors, mask)
        starts = pad([self.config.token_ids("start")] * len(slots), 0, device)
        return Prompts(owners, starts, self._vectors(text, steps, slots), anchors)
