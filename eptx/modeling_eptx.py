"""EPT-X (Kim et al., ACL 2022): explain each number and unknown, then write equations from the explanations."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import nn
from transformers import PreTrainedTokenizerBase

from .algebra.system import System
from .answering.step_values import FEATURE_COUNT
from .configuration_eptx import EPTXConfig
from .decoding.programs import ProgramWriter
from .decoding.two_phases import Generation, TwoPhases
from .decoding.verifying import Entry
from .layers.explanation_decoder import ExplanationDecoder
from .layers.heads import AskedHead, DeclineHead, Head
from .layers.inputs import TokenBatch
from .layers.losses import Losses
from .layers.prompting import Prompter, SolutionPrompts
from .layers.transformer import TransformerDecoder
from .layers.verifier import Exhibits, Verifier
from .layers.views import Views
from .modeling_shared import SolverModel, SolverOutput
from .records import Explanations, Label, Prediction, Reading


class EPTXModel(SolverModel):
    """Phase 2 can read a problem in three views: its "text", its "explanations", or "both".

    A count of zero unknowns marks a noun problem, whose program declares its candidates.
    """

    config: EPTXConfig
    config_class = EPTXConfig

    def __init__(self, config: EPTXConfig) -> None:
        super().__init__(config)
        size = config.encoder_config.hidden_size
        self.count_head = Head(config, config.max_unknowns + 1)
        self.asked_head = AskedHead(config)
        self.decline_head = DeclineHead(config) if config.learn_to_decline else None
        self.unknown_embedding = nn.Embedding(config.max_unknowns, size)
        self.count_embedding = nn.Embedding(config.max_unknowns + 1, size)
        self.quantity_encoder = TransformerDecoder(config, config.quantity_layers) if config.quantity_layers else None
        self.explanation_decoder = ExplanationDecoder(config, self.get_input_embeddings().embedding_dim)
        self.solution_prompts = SolutionPrompts(config) if config.name_steps else None
        self.verifier = Verifier(config, FEATURE_COUNT) if config.verifier_layers else None
        self.post_init()

    @classmethod
    def token_settings(cls, tokenizer: PreTrainedTokenizerBase, settings: dict[str, Any]) -> dict[str, Any]:
        start, end = tokenizer.encode("")
        words = {"explain": "explain:", "variable": "variable"}
        words |= {f"x{index}": f"x{index}" for index in range(settings.get("max_unknowns", EPTXConfig.max_unknowns))}
        ids = {name: tokenizer.encode(text, add_special_tokens=False) for name, text in words.items()}
        return {"prompt_token_ids": ids | {"start": [start], "end": [end], "pad": [tokenizer.pad_token_id]}}

    def _views(self) -> Views:
        return Views(
            self.config,
            self.encode,
            self.unknown_embedding,
            self.count_embedding,
            self.quantity_encoder,
        )

    def _prompter(self) -> Prompter:
        return Prompter(self.config, self.get_input_embeddings(), self.explanation_decoder, self.solution_prompts)

    def _generation(
        self, tokens: TokenBatch, readings: Sequence[Reading], counts: Sequence[int] | None = None
    ) -> Generation:
        programs = ProgramWriter(self.config, self.expression_decoder)
        heads = self.count_head, self.asked_head, self.decline_head
        parts = TwoPhases(self.processor, self._views(), self._prompter(), programs, *heads, self.verifier)
        return Generation(parts, tokens.to(self.device), readings, counts)

    def forward(self, tokens: TokenBatch, readings: Sequence[Reading], labels: Sequence[Label]) -> SolverOutput:
        """The paper's three losses (count of unknowns, explanations, equations), and any that the config adds."""
        heads = self.count_head, self.asked_head, self.decline_head
        parts = Losses(self.config, self._views(), self._prompter(), self.expression_decoder, *heads)
        return SolverOutput.of(parts.summed(tokens.to(self.device), readings, labels), len(labels))

    @torch.inference_mode()
    def generate(
        self,
        tokens: TokenBatch,
        readings: Sequence[Reading],
        explanations: Sequence[Explanations | None] | None = None,
        view: str | None = None,
    ) -> list[Prediction]:
        """Explanations and the best programs for each problem, by beam search.

        A problem's `explanations` replace phase 1's. `view` confines phase 2 to "text" or "explanations".
        """
        return self._generation(tokens, readings).run(explanations or [None] * len(readings), view)

    @torch.inference_mode()
    def explain(self, tokens: TokenBatch, readings: Sequence[Reading], systems: Sequence[System]) -> list[Explanations]:
        """Phrases for the numbers and unknowns of known equations."""
        counts = [each.free_unknowns for each in systems]
        generation = self._generation(tokens, readings, counts)
        return generation.explain({row: each.used_numbers() for row, each in enumerate(systems)}, {})

    @torch.no_grad()
    def draft_exhibits(self, tokens: TokenBatch, readings: Sequence[Reading]) -> tuple[list[Entry], Exhibits | None]:
        """The solvable programs from the text alone, as the verifier sees them."""
        generation = self._generation(tokens, readings)
        return generation.exhibits(generation.search_text())
