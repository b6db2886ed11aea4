"""The pointer-generator that writes a phrase for each number and unknown. An empty phrase skips a number."""

from dataclasses import dataclass, fields
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..configuration_eptx import EPTXConfig
from .backbones import PretrainedDecoder
from .expression_decoder import IGNORE, MASKED
from .seats import Seats
from .transformer import Context, TransformerDecoder, normalised, position_encoding

_REACH = 12  # tokens on each side of a number that have a copy bias of their own
_DISTANCE_GAIN = 10  # a lone scalar would move too slowly at the other weights' learning rate
_TINY = 1e-12


@dataclass
class Prompts:
    """One row for each phrase to write."""

    owners: Tensor  # (rows,): the problem of each
    token_ids: Tensor  # (rows, prompt length)
    vectors: Tensor | None  # (rows, hidden): the quantity's own vector, added to every input
    anchors: Tensor  # (rows,): the number's first token, or -1 for an unknown
    mask: Tensor | None = None  # (rows, prompt length), if the prompt's padding is hidden

    def select(self, rows: Tensor) -> "Prompts":
        vectors = None if self.vectors is None else self.vectors.index_select(0, rows)
        mask = None if self.mask is None else self.mask[rows]
        return Prompts(self.owners[rows], self.token_ids[rows], vectors, self.anchors[rows], mask)


@dataclass
class Source:
    """The text as something to attend to and copy from."""

    context: Context
    keys: Tensor  # (problems, length, pointer)
    gate_values: Tensor  # (problems, length)
    copyable: Tensor  # (problems, length)
    token_ids: Tensor  # (problems, length)
    columns: Tensor  # (problems, length): the choice that copying each token counts towards

    @property
    def seats(self) -> Seats:
        return self.context.seats

    def read_by(self, owners: Tensor) -> "Source":
        """For phrases of the problems `owners`."""
        context, kept = self.context.read_by(owners)
        tensors = (getattr(self, each.name) for each in fields(self)[1:])
        return Source(context, *(each if kept is None else each.index_select(0, kept) for each in tensors))


@dataclass
class Lexicon:
    """The tokens that can be generated, the end token first. A choice past them copies a token of the text."""

    embeddings: nn.Embedding  # the encoder's, frozen
    token_ids: Tensor  # (vocabulary,)
    vectors: Tensor  # (vocabulary, embedding)

    def columns(self) -> Tensor:
        """(all tokens,): the choice that generates each, or -1."""
        columns = self.token_ids.new_full((self.embeddings.num_embeddings,), -1)
        return columns.scatter(0, self.token_ids, torch.arange(len(self.token_ids), device=columns.device))

    def choices(self, source: Source) -> Tensor:
        """The token of each choice, (rows, vocabulary + length)."""
        copied = source.seats.own(source.token_ids)
        return torch.cat([self.token_ids.expand(len(copied), -1), copied], dim=1)


class ExplanationDecoder(nn.Module):
    def __init__(self, config: EPTXConfig, embedding_size: int) -> None:
        super().__init__()
        hidden_size = config.encoder_config.hidden_size
        pointer_size, vocabulary_size = config.pointer_size or hidden_size, len(config.generated_token_ids())
        layers = config.explanation_layers
        self.body = body = TransformerDecoder(config, layers) if layers else PretrainedDecoder(config.encoder_config)
        self.is_pretrained, self.as_published = not layers, config.as_published
        self.token_input = nn.Identity() if self.is_pretrained else nn.Linear(embedding_size, hidden_size)
        self.prompt_input = nn.Identity() if body.input_size == hidden_size else nn.Linear(hidden_size, body.input_size)
        self.word_output = nn.Linear(hidden_size, embedding_size)
        self.word_bias = nn.Embedding(vocabulary_size, 1)
        self.copy_query = nn.Linear(hidden_size + embedding_size, pointer_size)
        self.copy_key = nn.Linear(hidden_size + (0 if config.as_published else embedding_size), pointer_size)
        self.distance_bias = None if config.as_published else nn.Embedding(2 * _REACH + 2, 1)
        self.gate = nn.Linear(hidden_size + embedding_size, 1)
        self.gate_from_text = nn.Linear(hidden_size, 1, bias=False)

    def read(self, lexicon: Lexicon, states: Tensor, mask: Tensor, token_ids: Tensor, copyable: Tensor) -> Source:
        """states: (batch, length, hidden); the others (batch, length)."""
        keys = states
        if not self.as_published:
            # With the token before it in each key, copying a run of words is one match after another.
            keys = torch.cat([states, normalised(lexicon.embeddings(token_ids.roll(1, dims=1)))], dim=-1)
        size, columns = len(lexicon.token_ids), lexicon.columns()[token_ids]
        first_mention = (token_ids[:, :, None] == token_ids[:, None, :]).byte().argmax(dim=-1)
        return Source(
            self.body.remember(states, mask),
            self.copy_key(keys),
            self.gate_from_text(states)[..., 0],
            copyable,
            token_ids,
            torch.where(columns >= 0, columns, size + first_mention),
        )

    def _embed(self, lexicon: Lexicon, prompts: Prompts, token_ids: Tensor, first_position: int) -> Tensor:
        """token_ids: (rows, steps) -> (rows, steps, input size)"""
        inputs = lexicon.embeddings(token_ids)
        if not self.is_pretrained:
            inputs = self.token_input(normalised(inputs))
            positions = position_encoding(first_position + token_ids.shape[1], inputs.shape[-1], inputs)
            inputs = inputs + positions[first_position:] / 2
        if prompts.vectors is None:
            return inputs
        return inputs + self.prompt_input(prompts.vectors)[:, None] / 2

    def states(
        self, lexicon: Lexicon, source: Source, prompts: Prompts, fed: Tensor, start: int = 0, cache: Any = None
    ) -> Tensor:
        """fed: (rows, steps), the tokens from position `start` on -> (rows, steps, hidden)"""
        inputs = self._embed(lexicon, prompts, fed, start)
        if prompts.mask is not None and isinstance(self.body, PretrainedDecoder):
            return self.body(inputs, source.context, cache, prompts.mask)
        return self.body(inputs, source.context, cache)

    def _mixture(
        self, lexicon: Lexicon, source: Source, anchors: Tensor, hidden: Tensor, fed: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """From hidden (rows, n, hidden) and the tokens just fed (rows, n).

        The chance to generate (rows, n, 1), each word's logit (rows, n, vocabulary), and the chance to copy each
        token of the text (rows, n, length).
        """
        features = torch.cat([hidden, normalised(lexicon.embeddings(fed))], dim=-1)
        scores = source.seats.products(self.copy_query(features), source.keys).float() * source.keys.shape[-1] ** -0.5
        if self.distance_bias:
            distance = torch.arange(source.keys.shape[1], device=hidden.device) - anchors[:, None]
            buckets = torch.where(anchors[:, None] < 0, 0, distance.clamp(-_REACH, _REACH) + _REACH + 1)
            scores = scores + _DISTANCE_GAIN * self.distance_bias(buckets).mT
        copyable, gate_values = (source.seats.own(each)[:, None] for each in (source.copyable, source.gate_values))
        attention = scores.masked_fill(~copyable, MASKED).softmax(dim=-1)
        gate = torch.sigmoid(self.gate(features) + (attention * gate_values).sum(-1, keepdim=True))
        logits = F.linear(self.word_output(hidden), lexicon.vectors, self.word_bias.weight[:, 0]).float()
        return gate, logits, (1 - gate) * attention

    def probabilities(self, lexicon: Lexicon, source: Source, anchors: Tensor, hidden: Tensor, fed: Tensor) -> Tensor:
        """(rows, n, vocabulary + length)"""
        gate, logits, copied = self._mixture(lexicon, source, anchors, hidden, fed)
        generated = F.pad(gate * logits.softmax(dim=-1), (0, copied.shape[-1]))
        return generated.scatter_add(-1, source.seats.own(source.columns)[:, None].expand_as(copied), copied)

    def skip_chances(self, lexicon: Lexicon, source: Source, prompts: Prompts) -> Tensor:
        """(rows,): the chance of the empty phrase."""
        source = source.read_by(prompts.owners)
        hidden = self.states(lexicon, source, prompts, prompts.token_ids)[:, -1:]
        return self.probabilities(lexicon, source, prompts.anchors, hidden, prompts.token_ids[:, -1:])[:, 0, 0]

    def forward(self, lexicon: Lexicon, source: Source, prompts: Prompts, targets: Tensor, smoothing: float) -> Tensor:
        """The summed loss of targets (rows, steps), padded with IGNORE. A token out of reach costs nothing."""
        source = source.read_by(prompts.owners)
        fed = torch.cat([prompts.token_ids, targets[:, :-1].clamp(min=0)], dim=1)
        steps = targets.shape[1]
        hidden = self.states(lexicon, source, prompts, fed)[:, -steps:]
        # Only the target's chance is formed: spreading the mixture over a large vocabulary costs more than the network.
        gate, logits, copied = self._mixture(lexicon, source, prompts.anchors, hidden, fed[:, -steps:])
        gate, columns = gate[..., 0], lexicon.columns()[targets.clamp(min=0)]
        is_word, in_text = columns >= 0, source.seats.own(source.token_ids)[:, None] == targets[..., None]
        total = logits.logsumexp(dim=-1)
        generated = gate * is_word * (logits.gather(-1, columns.clamp(min=0)[..., None])[..., 0] - total).exp()
        chosen = (generated + (copied * in_text).sum(dim=-1) + _TINY).log()
        spread = (gate + _TINY).log() + logits.mean(dim=-1) - total
        counts = (is_word | in_text.any(dim=-1)) & (targets != IGNORE)
        return -(((1 - smoothing) * chosen + smoothing * spread) * counts).sum()
