"""Judges a finished program. The decoder wrote it step by step; this sees all of it, and what each step came to."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from ..configuration_eptx import EPTXConfig
from .transformer import TransformerDecoder

_TRUST_IN_DECODER = 0.7  # the verifier learns only what the program's own probability doesn't say


@dataclass
class Exhibits:
    """n programs, each as a row of its problem's numbers and then its steps."""

    states: Tensor  # (problems, length, hidden): the text
    text_mask: Tensor  # (problems, length)
    owners: Tensor  # (n,): the problem of each
    vectors: Tensor  # (n, numbers + steps, hidden)
    features: Tensor  # (n, numbers + steps, features)
    mask: Tensor  # (n, numbers + steps)
    log_probs: Tensor  # (n,): the decoder's


class Verifier(nn.Module):
    def __init__(self, config: EPTXConfig, feature_count: int) -> None:
        super().__init__()
        size = config.encoder_config.hidden_size
        self.feature_input = nn.Linear(feature_count, size)
        self.feature_gain = size**0.5  # so that a few flags weigh as much as a normalised state
        self.body = TransformerDecoder(config, config.verifier_layers)
        self.output = nn.Linear(size, 1)

    def forward(self, exhibits: Exhibits) -> Tensor:
        """(n,): the logit of each program giving the right answer."""
        context, _ = self.body.remember(exhibits.states, exhibits.text_mask).read_by(exhibits.owners)
        inputs = exhibits.vectors + self.feature_gain * self.feature_input(exhibits.features)
        votes = self.output(self.body(inputs, context, mask=exhibits.mask))[..., 0].float()  # (n, numbers + steps)
        pooled = (votes * exhibits.mask).sum(dim=1) / torch.sqrt(exhibits.mask.sum(dim=1))
        return pooled + _TRUST_IN_DECODER * exhibits.log_probs
