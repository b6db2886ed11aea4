"""The inputs that EPT-X's expression decoder can read: the "text", the "explanations", or "both"."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import torch
from torch import Tensor, nn

from ..configuration_eptx import EPTXConfig
from ..records import Reading, Tokens
from .expression_decoder import Memory
from .inputs import TokenBatch, join, position_mask, span_means
from .transformer import TransformerDecoder

# A vector that is added to another as a hint counts half, so that the other stays the larger part.
_HINT = 0.5
# Fresh embeddings start near zero, and must stand out beside a normalised state from the first step.
_MARK_GAIN = 2


@dataclass
class Views:
    config: EPTXConfig
    encode: Callable[[TokenBatch], Tensor]
    unknown_embedding: nn.Embedding
    count_embedding: nn.Embedding
    quantity_encoder: TransformerDecoder | None

    def _relate(self, memory: Memory, text: Memory) -> Memory:
        """Lets the numbers and unknowns of `memory` attend to each other and to the text."""
        if self.quantity_encoder is None:
            return memory
        quantities = torch.cat([memory.numbers, memory.unknowns], dim=1)
        mask = torch.cat([memory.number_mask, memory.unknown_mask], dim=1)
        mask = torch.cat([mask[:, :1] | ~mask.any(dim=1, keepdim=True), mask[:, 1:]], dim=1)  # never attend to nothing
        quantities = self.quantity_encoder(
            quantities, self.quantity_encoder.remember(text.states, text.mask), mask=mask
        )
        numbers, unknowns = quantities.split([memory.numbers.shape[1], memory.unknowns.shape[1]], dim=1)
        return replace(memory, numbers=numbers, unknowns=unknowns)

    def text(self, tokens: TokenBatch, states: Tensor, readings: Sequence[Reading], counts: Sequence[int]) -> Memory:
        """Phase 1's encoding `states` (batch, length, hidden), with a vector for each of `counts` unknowns."""
        count = torch.tensor(counts, device=states.device)
        order = torch.arange(max(*counts, 1), device=states.device)
        marks = self.unknown_embedding(order) + self.count_embedding(count)[:, None]  # (batch, unknowns, hidden)
        unknowns = _HINT * states[:, :1] + _MARK_GAIN * states.shape[-1] ** 0.5 * marks
        positions = position_mask(readings, states.device, needed=self.config.noun_operators and 0 in counts)
        memory = Memory(
            states, tokens.mask, *span_means(states, tokens.number_spans), unknowns, order < count[:, None], positions
        )
        return self._relate(memory, memory)

    def _encoded(self, sequences: Sequence[Tokens], positions: Tensor) -> Memory:
        tokens = TokenBatch.of(sequences, self.config.token_ids("pad")[0], positions.device)
        states = self.encode(tokens)
        numbers, unknowns = span_means(states, tokens.number_spans), span_means(states, tokens.unknown_spans)
        return Memory(states, tokens.mask, *numbers, *unknowns, positions[:, : states.shape[1]])

    def _unknown_list(self, count: int) -> Tokens:
        ids, spans = list(self.config.token_ids("start")), []
        for index in range(count):
            name = self.config.token_ids(f"x{index}")
            spans.append((len(ids), len(ids) + len(name)))
            ids += name
        return Tokens(ids + self.config.token_ids("end"), [], spans)

    def _fused(self, text: Memory, told: Memory) -> Memory:
        numbers = told.numbers + _HINT * text.numbers[:, : told.numbers.shape[1]]
        unknowns = told.unknowns + _HINT * text.unknowns[:, : told.unknowns.shape[1]]
        states, mask = torch.cat([text.states, told.states], dim=1), torch.cat([text.mask, told.mask], dim=1)
        both = Memory(states, mask, numbers, told.number_mask, unknowns, told.unknown_mask, text.position_mask)
        return self._relate(both, text)

    def phase2(
        self, names: Sequence[str], text: Memory, readings: Sequence[Reading], recombined: Sequence[Tokens]
    ) -> dict[str, Memory]:
        """Joint fusion encodes each view anew, as the paper does; late fusion reuses `text`."""
        is_late, texts = self.config.fusion == "late", [each.tokens for each in readings]
        views = {}
        if "explanations" in names or (is_late and "both" in names):
            views["explanations"] = self._encoded(recombined, text.position_mask[:, :0])
        if "text" in names and is_late:
            views["text"] = text
        elif "text" in names:
            lists = [self._unknown_list(len(each.unknowns)) for each in recombined]
            views["text"] = self._encoded(list(map(join, texts, lists)), text.position_mask)
        if "both" in names and is_late:
            views["both"] = self._fused(text, views["explanations"])
        elif "both" in names:
            views["both"] = self._encoded(list(map(join, texts, recombined)), text.position_mask)
        return {name: views[name] for name in names}
