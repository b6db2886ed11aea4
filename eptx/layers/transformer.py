"""A small Transformer decoder whose keys over the text are computed once per problem, not per beam or phrase."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import cast

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..configuration_shared import SolverConfig
from .seats import Seats

KeysAndValues = tuple[Tensor, Tensor]  # each (rows, heads, length, head_size)
_READ_SHARE = 0.6  # above it, copying the keys costs more than attending to idle problems


@lru_cache(maxsize=256)
def _sinusoids(length: int, size: int, device: torch.device, dtype: torch.dtype) -> Tensor:
    with torch.inference_mode(False):  # training may use what a search has cached
        rates = torch.exp(torch.arange(0, size, 2, device=device) * (-math.log(10000.0) / size))
        angles = torch.arange(length, device=device)[:, None] * rates
        return torch.stack([angles.sin(), angles.cos()], dim=-1).flatten(1).to(dtype)


def position_encoding(length: int, size: int, like: Tensor) -> Tensor:
    """(length, size). It is shared, so it must not be changed in place."""
    return _sinusoids(length, size, like.device, like.dtype)


def normalised(vectors: Tensor) -> Tensor:
    return F.layer_norm(vectors, vectors.shape[-1:])


@dataclass
class Context:
    """What a decoder attends to."""

    mask: Tensor  # (problems, length)
    tensors: list[Tensor]  # each (problems, ..., length, size); what they hold is the decoder's business
    seats: Seats = field(default_factory=Seats)

    def followed_by(self, other: "Context") -> "Context":
        tensors = [torch.cat(pair, dim=-2) for pair in zip(self.tensors, other.tensors, strict=True)]
        return Context(torch.cat([self.mask, other.mask], dim=1), tensors)

    def read_by(self, owners: Tensor) -> tuple["Context", Tensor | None]:
        """For sequences of the problems `owners`. Once enough go unread they are dropped, and the rest are named."""
        kept, renumbered = owners.unique(return_inverse=True)
        if len(kept) > _READ_SHARE * len(self.mask):
            return Context(self.mask, self.tensors, Seats.of(owners, len(self.mask))), None
        tensors = [tensor.index_select(0, kept) for tensor in self.tensors]
        return Context(self.mask[kept], tensors, Seats.of(renumbered, len(kept))), kept


@dataclass
class StepCache:
    layers: dict[int, KeysAndValues] = field(default_factory=dict)

    def reorder_cache(self, rows: Tensor) -> None:
        self.layers = {
            layer: (keys.index_select(0, rows), values.index_select(0, rows))
            for layer, (keys, values) in self.layers.items()
        }


@dataclass(frozen=True)
class DecoderShape:
    hidden_size: int
    attention_size: int
    heads: int
    feedforward_size: int
    dropout: float
    pre_norm: bool

    @classmethod
    def of(cls, config: SolverConfig) -> "DecoderShape":
        """Sizes left open follow the encoder's."""
        size = config.encoder_config.hidden_size
        heads = config.attention_heads or config.encoder_config.num_attention_heads
        feedforward = config.feedforward_size or 4 * size
        return cls(size, config.attention_size or size, heads, feedforward, config.decoder_dropout, config.pre_norm)


class ThriftyDropout(nn.Dropout):
    """Cuts each 64-bit random number in four, since drawing them is most of what dropout costs a CPU."""

    def forward(self, inputs: Tensor) -> Tensor:
        if not (self.training and 0 < self.p < 1 and inputs.is_cpu):
            return super().forward(inputs)
        bits = torch.empty(inputs.numel() // 4 + 1, dtype=torch.int64).random_(-(2**63), None)
        draws = bits.view(torch.int16)[: inputs.numel()].view(inputs.shape)
        return inputs * (draws >= int(self.p * 2**16) - 2**15).to(inputs.dtype).div_(1 - self.p)


class NativeGELU(nn.GELU):
    """oneDNN keeps a kernel for each shape, and a search's keep changing. Torch hands it only contiguous inputs."""

    def forward(self, inputs: Tensor) -> Tensor:
        return F.gelu(inputs) if self.training else F.gelu(inputs.transpose(0, -1)).transpose(0, -1)


class Attention(nn.Module):
    def __init__(self, shape: DecoderShape) -> None:
        super().__init__()
        self.heads = shape.heads
        self.query = nn.Linear(shape.hidden_size, shape.attention_size)
        self.key_value = nn.Linear(shape.hidden_size, 2 * shape.attention_size)
        self.output = nn.Linear(shape.attention_size, shape.hidden_size)

    def _split_heads(self, states: Tensor) -> Tensor:
        return states.unflatten(-1, (self.heads, -1)).transpose(1, 2)

    def project(self, states: Tensor) -> KeysAndValues:
        keys, values = self.key_value(states).chunk(2, dim=-1)
        return self._split_heads(keys), self._split_heads(values)

    def forward(
        self, states: Tensor, source: KeysAndValues, mask: Tensor | None, seats: Seats, causal: bool = False
    ) -> Tensor:
        """states: (n, steps, hidden). Those of one problem share its `source` and `mask` (problems, length)."""
        queries = self._split_heads(seats.spread(self.query(states)))
        if queries.shape[2] == 1 and mask is None:  # on a CPU, a matrix product for each head of each beam is slow
            weights = ((queries * source[0]).sum(dim=-1, keepdim=True) * queries.shape[-1] ** -0.5).softmax(dim=2)
            mixed = (weights * source[1]).sum(dim=2, keepdim=True)
        else:
            mixed = F.scaled_dot_product_attention(
                queries, *source, attn_mask=None if mask is None else mask[:, None, None], is_causal=causal
            )
        return self.output(seats.collect(mixed.transpose(1, 2).flatten(2)))


class DecoderLayer(nn.Module):
    def __init__(self, shape: DecoderShape) -> None:
        super().__init__()
        self.pre_norm = shape.pre_norm
        self.self_attention = Attention(shape)
        self.cross_attention = Attention(shape)
        self.feedforward = nn.Sequential(
            nn.Linear(shape.hidden_size, shape.feedforward_size),
            NativeGELU(),
            nn.Linear(shape.feedforward_size, shape.hidden_size),
        )
        self.norms = nn.ModuleList(nn.LayerNorm(shape.hidden_size) for _ in range(3))
        self.dropout = ThriftyDropout(shape.dropout)

    def _before(self, block: int, states: Tensor) -> Tensor:
        return self.norms[block](states) if self.pre_norm else states

    def _after(self, block: int, states: Tensor, update: Tensor) -> Tensor:
        states = states + self.dropout(update)
        return states if self.pre_norm else self.norms[block](states)

    def forward(
        self,
        states: Tensor,
        source: KeysAndValues,
        context: Context,
        past: KeysAndValues | None,
        mask: Tensor | None,
    ) -> tuple[Tensor, KeysAndValues]:
        inputs = self._before(0, states)
        own = self.self_attention.project(inputs)
        if past:
            own = torch.cat([past[0], own[0]], dim=2), torch.cat([past[1], own[1]], dim=2)
        is_causal = mask is None and not past
        states = self._after(0, states, self.self_attention(inputs, own, mask, Seats(), is_causal))
        read = self.cross_attention(self._before(1, states), source, context.mask, context.seats)
        states = self._after(1, states, read)
        return self._after(2, states, self.feedforward(self._before(2, states))), own


class TransformerDecoder(nn.Module):
    def __init__(self, config: SolverConfig, depth: int, shared: bool = False) -> None:
        super().__init__()
        shape = DecoderShape.of(config)
        self.depth = depth
        self.input_size = shape.hidden_size
        self.layers = nn.ModuleList(DecoderLayer(shape) for _ in range(1 if shared else depth))
        self.norm = nn.LayerNorm(shape.hidden_size)

    def remember(self, states: Tensor, mask: Tensor) -> Context:
        """states: (rows, length, hidden); mask: (rows, length)."""
        layers = cast(Iterable[DecoderLayer], self.layers)
        return Context(mask, [part for layer in layers for part in layer.cross_attention.project(states)])

    def new_cache(self) -> StepCache:
        return StepCache()

    def forward(
        self, inputs: Tensor, context: Context, cache: StepCache | None = None, mask: Tensor | None = None
    ) -> Tensor:
        """(n, steps, hidden) -> the same. Causal, unless `mask` (n, steps) says what all may see.

        Once `cache` holds something, one step is fed at a time.
        """
        for depth in range(self.depth):
            index = depth % len(self.layers)
            source = context.tensors[2 * index], context.tensors[2 * index + 1]
            inputs, own = self.layers[index](inputs, source, context, cache and cache.layers.get(depth), mask)
            if cache:
                cache.layers[depth] = own
        return self.norm(inputs)
