"""N-EPT (Cha et al., COLING 2022) and, without the noun operators, plain EPT (Kim et al., EMNLP 2020)."""

from collections.abc import Sequence
from typing import Any

import torch
from transformers import PreTrainedTokenizerBase

from .algebra.operators import by_symbol
from .configuration_nept import NEPTConfig
from .decoding.programs import ProgramWriter
from .layers.backbones import PretrainedDecoder
from .layers.expression_decoder import Memory, Prepared
from .layers.inputs import TokenBatch, position_mask, span_means
from .modeling_shared import EncoderRunner, SolverModel, SolverOutput
from .records import Explanations, Label, Prediction, Reading


class NEPTModel(SolverModel):
    """On T5 it decodes with T5's own decoder, and on an encoder alone with a fresh one."""

    config: NEPTConfig
    config_class = NEPTConfig

    def __init__(self, config: NEPTConfig) -> None:
        has_decoder = config.encoder_config.is_encoder_decoder
        super().__init__(config, PretrainedDecoder(config.encoder_config) if has_decoder else None)
        self.post_init()

    @classmethod
    def token_settings(cls, tokenizer: PreTrainedTokenizerBase, settings: dict[str, Any]) -> dict[str, Any]:
        words = [by_symbol(each).word for each in settings.get("operators", NEPTConfig.operators).split()]
        return {"operator_token_ids": [tokenizer.encode(word, add_special_tokens=False) for word in words]}

    def prepare(self, memory: Memory) -> Prepared:
        if not (self.config.encoder_config.is_encoder_decoder and self.config.operator_token_ids):
            return self.expression_decoder.prepare(memory)
        table = self.get_input_embeddings().weight
        words = torch.stack([table[ids].mean(dim=0) for ids in self.config.operator_token_ids])
        return self.expression_decoder.prepare(memory, words)

    def _memory(self, tokens: TokenBatch, readings: Sequence[Reading], runner: EncoderRunner | None = None) -> Memory:
        states = self.encode(tokens, runner)
        numbers, unknowns = span_means(states, tokens.number_spans), span_means(states, tokens.unknown_spans)
        positions = position_mask(readings, self.device, self.config.noun_operators)
        return Memory(states, tokens.mask, *numbers, *unknowns, positions)

    def forward(self, tokens: TokenBatch, readings: Sequence[Reading], labels: Sequence[Label]) -> SolverOutput:
        systems = [label.system for label in labels if label.system]
        if len(systems) != len(labels):
            raise ValueError("N-EPT learns from solved problems only")
        prepared = self.prepare(self._memory(tokens.to(self.device), readings))
        loss = self.expression_decoder.loss(prepared, systems, readings)[0] / len(labels)
        return SolverOutput(loss=loss, losses={"equations": loss})

    @torch.inference_mode()
    def generate(
        self,
        tokens: TokenBatch,
        readings: Sequence[Reading],
        explanations: Sequence[Explanations | None] | None = None,
        runner: EncoderRunner | None = None,
    ) -> list[Prediction]:
        """The best programs for each problem, by beam search."""
        if explanations and any(explanations):
            raise ValueError("N-EPT has no explanation phase, so it takes no explanations")
        prepared = self.prepare(self._memory(tokens.to(self.device), readings, runner))
        found = ProgramWriter(self.config, self.expression_decoder).search(
            prepared, readings, [0] * len(readings), "text"
        )
        return [Prediction(reading, proposals) for reading, proposals in zip(readings, found, strict=True)]
