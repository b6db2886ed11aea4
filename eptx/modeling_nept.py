"""N-EPT (Cha et al., COLING 2022) and, without the noun operators, plain EPT (Kim et al., EMNLP 2020)."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from transformers import PreTrainedTokenizerBase

from .algebra.operators import VAR, by_symbol
from .configuration_nept import NEPTConfig
from .decoding.programs import ProgramWriter
from .layers.backbones import PretrainedDecoder
from .layers.expression_decoder import Memory, Prepared
from .layers.heads import AskedHead, DeclineHead
from .layers.inputs import TokenBatch, position_mask, span_means
from .modeling_shared import SolverModel, SolverOutput
from .records import Explanations, Label, Prediction, Reading


class NEPTModel(SolverModel):
    """On T5 it decodes with T5's own decoder, and on an encoder alone with a fresh one."""

    config: NEPTConfig
    config_class = NEPTConfig

    def __init__(self, config: NEPTConfig) -> None:
        has_decoder = config.encoder_config.is_encoder_decoder
        super().__init__(config, PretrainedDecoder(config.encoder_config) if has_decoder else None)
        self.asked_head = AskedHead(config) if config.asked_loss_weight else None
        self.decline_head = DeclineHead(config) if config.learn_to_decline else None
        self.post_init()

    @classmethod
    def token_settings(cls, tokenizer: PreTrainedTokenizerBase, settings: dict[str, Any]) -> dict[str, Any]:
        words = [by_symbol(each).word for each in settings.get("operators", NEPTConfig.operators).split()]
        return {"operator_token_ids": [tokenizer.encode(word, add_special_tokens=False) for word in words]}

    def _operator_words(self) -> Tensor | None:
        """(operators, hidden). The paper's plain EPT on T5 does without them."""
        config = self.config
        if not (config.encoder_config.is_encoder_decoder and config.operator_token_ids):
            return None
        if config.as_published and not config.noun_operators:
            return None
        table = self.get_input_embeddings().weight
        return torch.stack([table[ids].mean(dim=0) for ids in config.operator_token_ids])

    def prepare(self, tokens: TokenBatch, readings: Sequence[Reading]) -> tuple[Tensor, Prepared]:
        """The text's states (batch, length, hidden), and the text as the decoder reads it."""
        raw = self.raw_states(tokens)
        states = self.scaled(raw, tokens)
        numbers, unknowns = span_means(states, tokens.number_spans), span_means(states, tokens.unknown_spans)
        positions = position_mask(readings, self.device, self.config.noun_operators)
        memory, context = Memory(states, tokens.mask, *numbers, *unknowns, positions), None
        if self.config.as_published and self.config.encoder_config.is_encoder_decoder:
            # T5's cross-attention was trained on raw states, and saturates on ones that are five times as large.
            context = self.expression_decoder.body.remember(raw, tokens.mask)
        return states, self.expression_decoder.prepare(memory, self._operator_words(), context)

    def _program_losses(
        self, prepared: Prepared, readings: Sequence[Reading], labels: Sequence[Label]
    ) -> dict[str, Tensor]:
        solved = {row: label.system for row, label in enumerate(labels) if label.system}
        if not solved:
            return {}
        if len(solved) < len(labels):
            prepared = prepared.select(torch.tensor(list(solved), device=self.device))
        loss, steps = self.expression_decoder.loss(prepared, list(solved.values()), [readings[row] for row in solved])
        if not self.asked_head:
            return {"equations": loss}
        # A program begins by declaring its unknowns, so its first results are their vectors.
        counts = torch.tensor([each.free_unknowns for each in solved.values()], device=self.device)
        declared = torch.arange(steps.shape[1], device=self.device) < counts[:, None]
        asked = self.asked_head.loss(steps, declared, [labels[row].asked for row in solved])
        return {"equations": loss, "asked": self.config.asked_loss_weight * asked}

    def forward(self, tokens: TokenBatch, readings: Sequence[Reading], labels: Sequence[Label]) -> SolverOutput:
        if not self.decline_head and not all(label.system for label in labels):
            raise ValueError("without learn_to_decline, N-EPT learns from solved problems only")
        tokens = tokens.to(self.device)
        states, prepared = self.prepare(tokens, readings)
        summed = self._program_losses(prepared, readings, labels)
        if self.decline_head:
            summed["decline"] = self.decline_head.loss(states, tokens.mask, [each.decline for each in labels])
        return SolverOutput.of(summed, len(labels))

    def _asked_logits(self, prepared: Prepared) -> list[list[float]]:
        """For as many unknowns as any program may declare."""
        assert self.asked_head
        declaration = (self.expression_decoder.table.operators.index(VAR), 0, 0)
        count = min(self.config.max_unknowns + 1, self.config.max_steps)
        programs = torch.tensor(declaration, device=self.device).repeat(len(prepared.keys), count, 1)
        return self.asked_head.logits(self.expression_decoder.results(prepared, programs).hidden[:, 1:]).tolist()

    @torch.inference_mode()
    def generate(
        self, tokens: TokenBatch, readings: Sequence[Reading], explanations: Sequence[Explanations | None] | None = None
    ) -> list[Prediction]:
        """The best programs for each problem, by beam search."""
        if explanations and any(explanations):
            raise ValueError("N-EPT has no explanation phase, so it takes no explanations")
        tokens = tokens.to(self.device)
        states, prepared = self.prepare(tokens, readings)
        writer = ProgramWriter(self.config, self.expression_decoder)
        predictions = list(map(Prediction, readings, writer.search(prepared, readings, [0] * len(readings), "text")))
        if self.decline_head:
            for each, chances in zip(predictions, self.decline_head.chances(states, tokens.mask), strict=True):
                each.decline = chances
        if self.asked_head:
            for each, logits in zip(predictions, self._asked_logits(prepared), strict=True):
                each.asked_logits = logits[: max((one.system.free_unknowns for one in each.proposals), default=0)]
        return predictions
