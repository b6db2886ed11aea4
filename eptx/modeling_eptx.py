"""EPT-X (Kim et al., ACL 2022): explain each number and unknown, then write equations from the explanations."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from transformers import PreTrainedTokenizerBase

from .algebra.system import System
from .configuration_eptx import EPTXConfig
from .decoding.two_phases import Generation
from .layers.backbones import PretrainedDecoder
from .layers.explanation_decoder import ExplanationDecoder, Lexicon, Prompts, Source
from .layers.expression_decoder import Memory
from .layers.inputs import TokenBatch, join, pad, span_means
from .layers.losses import summed_losses
from .layers.transformer import TransformerDecoder
from .modeling_shared import SolverModel, SolverOutput
from .records import DECLINE_REASONS, Explanations, Label, Prediction, Reading, Tokens

_MAIN_VIEWS = {"eptx": "both", "xf": "explanations", "xu": "text"}


def _head(hidden_size: int, inner_size: int, classes: int) -> nn.Module:
    return nn.Sequential(nn.Linear(hidden_size, inner_size), nn.ReLU(), nn.Linear(inner_size, classes))


class EPTXModel(SolverModel):
    """Phase 2 can read a problem in three views: its "text", its "explanations", or "both".

    A count of zero unknowns marks a noun problem, whose program declares its candidates.
    """

    config: EPTXConfig
    config_class = EPTXConfig
    declares_unknowns = False

    def __init__(self, config: EPTXConfig) -> None:
        super().__init__(config)
        shape, embeddings = config.decoder_shape, self.get_input_embeddings()
        size, pointer_size = shape.hidden_size, config.pointer_size or shape.hidden_size
        self.count_head = _head(size, pointer_size, config.max_unknowns + 1)
        self.asked_head = _head(size, pointer_size, 1)
        self.decline_head = _head(2 * size, pointer_size, 1 + len(DECLINE_REASONS)) if config.learn_to_decline else None
        self.unknown_embedding = nn.Embedding(config.max_unknowns, size)
        self.count_embedding = nn.Embedding(config.max_unknowns + 1, size)
        self.quantity_encoder = TransformerDecoder(shape, config.quantity_layers) if config.quantity_layers else None
        self.explanation_decoder = ExplanationDecoder(
            TransformerDecoder(shape, config.explanation_layers)
            if config.explanation_layers
            else PretrainedDecoder(config.encoder_config),
            size,
            embeddings.embedding_dim,
            pointer_size,
            len(self.generated_token_ids()),
        )
        self.post_init()

    @classmethod
    def token_settings(cls, tokenizer: PreTrainedTokenizerBase, settings: dict[str, Any]) -> dict[str, Any]:
        start, end = tokenizer.encode("")
        words = {"explain": "explain:", "variable": "variable"}
        words |= {f"x{index}": f"x{index}" for index in range(settings.get("max_unknowns", EPTXConfig.max_unknowns))}
        ids = {name: tokenizer.encode(text, add_special_tokens=False) for name, text in words.items()}
        return {"prompt_token_ids": ids | {"start": [start], "end": [end], "pad": [tokenizer.pad_token_id]}}

    def token_ids(self, name: str) -> list[int]:
        return (self.config.prompt_token_ids or {}).get(name, [0])

    @property
    def main_view(self) -> str | None:
        return _MAIN_VIEWS.get(self.config.variant)

    def generated_token_ids(self) -> list[int]:
        words = self.config.explanation_vocabulary or range(self.get_input_embeddings().num_embeddings)
        return list(dict.fromkeys([*self.token_ids("end"), *words]))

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

    def text_memory(
        self, tokens: TokenBatch, states: Tensor, readings: Sequence[Reading], counts: Sequence[int]
    ) -> Memory:
        """Phase 1's encoding, with a vector for each of `counts` unknowns."""
        count = torch.tensor(counts, device=self.device)
        order = torch.arange(max(*counts, 1), device=self.device)
        marks = self.unknown_embedding(order) + self.count_embedding(count)[:, None]
        unknowns = states[:, :1] / 2 + marks * states.shape[-1] ** 0.5 * 2
        positions = self.noun_positions(readings, needed=0 in counts)
        memory = Memory(
            states, tokens.mask, *span_means(states, tokens.number_spans), unknowns, order < count[:, None], positions
        )
        return self._relate(memory, memory)

    def decline_logits(self, tokens: TokenBatch, states: Tensor) -> Tensor:
        """(batch, 1 + reasons); the first class is a problem to solve."""
        assert self.decline_head
        mean = (states * tokens.mask[..., None]).sum(dim=1) / tokens.mask.sum(dim=1, keepdim=True)
        return self.decline_head(torch.cat([states[:, 0], mean], dim=-1)).float()

    def _window(self, reading: Reading, number: int | None, unknown: int) -> list[int]:
        """The paper's prompt, padded in the middle to one length: [CLS] explain: context [SEP]."""
        size = self.config.window_size
        if number is None:
            context = self.token_ids("variable") + self.token_ids(f"x{unknown}")
        else:
            (start, end), ids = reading.tokens.numbers[number], reading.tokens.ids
            context = ids[max(start - size, 1) : min(end, start + size)] + ids[end:-1][:size]
        context = (context + self.token_ids("pad") * 3 * size)[: max(3 * size, 4)]
        return self.token_ids("start") + self.token_ids("explain") + context + self.token_ids("end")

    def prompts(self, text: Memory, readings: Sequence[Reading], slots: Sequence[tuple[int, int]]) -> Prompts:
        """`slots` are (problem, index among its numbers and then its unknowns)."""
        token_ids, columns, anchors = [], [], []
        for row, index in slots:
            spans = readings[row].tokens.numbers
            number, unknown = index if index < len(spans) else None, index - len(spans)
            by_window = self.config.explanation_prompt == "window"
            token_ids.append(self._window(readings[row], number, unknown) if by_window else self.token_ids("start"))
            columns.append(text.numbers.shape[1] + unknown if number is None else number)
            anchors.append(-1 if number is None else spans[number][0])
        owners = torch.tensor([row for row, _ in slots], device=self.device)
        vectors = None
        if self.config.explanation_prompt == "vector":
            vectors = torch.cat([text.numbers, text.unknowns], dim=1)[owners, torch.tensor(columns, device=self.device)]
        return Prompts(owners, pad(token_ids, 0, self.device), vectors, torch.tensor(anchors, device=self.device))

    def phrase_source(self, tokens: TokenBatch, states: Tensor) -> tuple[Lexicon, Source]:
        embeddings, ids = self.get_input_embeddings(), torch.tensor(self.generated_token_ids(), device=self.device)
        # Unit length keeps the logits at one scale whatever the encoder.
        lexicon = Lexicon(embeddings, ids, F.normalize(embeddings(ids), dim=-1, eps=1e-6) * 3)
        copyable = (
            tokens.mask
            & (tokens.input_ids != self.token_ids("start")[0])
            & (tokens.input_ids != self.token_ids("end")[0])
        )
        return lexicon, self.explanation_decoder.read(lexicon, states, tokens.mask, tokens.input_ids, copyable)

    def _encode_memory(self, sequences: Sequence[Tokens], positions: Tensor) -> Memory:
        tokens = TokenBatch.of(sequences, self.token_ids("pad")[0], self.device)
        states = self.encode(tokens)
        numbers, unknowns = span_means(states, tokens.number_spans), span_means(states, tokens.unknown_spans)
        return Memory(states, tokens.mask, *numbers, *unknowns, positions[:, : states.shape[1]])

    def _unknown_list(self, count: int) -> Tokens:
        ids, spans = list(self.token_ids("start")), []
        for index in range(count):
            spans.append((len(ids), len(ids) + len(self.token_ids(f"x{index}"))))
            ids += self.token_ids(f"x{index}")
        return Tokens(ids + self.token_ids("end"), [], spans)

    def views(
        self, names: Sequence[str], text: Memory, readings: Sequence[Reading], recombined: Sequence[Tokens]
    ) -> dict[str, Memory]:
        """Phase 2's inputs. Joint fusion encodes each anew, as the paper does; late fusion reuses `text`."""
        is_late = self.config.fusion == "late"
        views = {}
        if "explanations" in names or (is_late and "both" in names):
            views["explanations"] = self._encode_memory(recombined, text.position_mask[:, :0])
        if "text" in names and is_late:
            views["text"] = text
        elif "text" in names:
            lists = [self._unknown_list(len(each.unknowns)) for each in recombined]
            views["text"] = self._encode_memory(
                list(map(join, (each.tokens for each in readings), lists)), text.position_mask
            )
        if "both" in names and is_late:
            told = views["explanations"]
            numbers = told.numbers + text.numbers[:, : told.numbers.shape[1]] / 2
            unknowns = told.unknowns + text.unknowns[:, : told.unknowns.shape[1]] / 2
            states, mask = torch.cat([text.states, told.states], dim=1), torch.cat([text.mask, told.mask], dim=1)
            both = Memory(states, mask, numbers, told.number_mask, unknowns, told.unknown_mask, text.position_mask)
            views["both"] = self._relate(both, text)
        elif "both" in names:
            views["both"] = self._encode_memory(
                list(map(join, (each.tokens for each in readings), recombined)), text.position_mask
            )
        return {name: views[name] for name in names}

    def forward(self, tokens: TokenBatch, readings: Sequence[Reading], labels: Sequence[Label]) -> SolverOutput:
        """The paper's three losses (count of unknowns, explanations, equations), and any that the config adds."""
        summed = summed_losses(self, tokens.to(self.device), readings, labels)
        losses = {name: loss / len(labels) for name, loss in summed.items()}
        return SolverOutput(loss=torch.stack(list(losses.values())).sum(), losses=losses)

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
        return Generation(self, tokens.to(self.device), readings).run(explanations or [None] * len(readings), view)

    @torch.inference_mode()
    def explain(self, tokens: TokenBatch, readings: Sequence[Reading], systems: Sequence[System]) -> list[Explanations]:
        """Phrases for the numbers and unknowns of known equations."""
        counts = [each.free_unknowns for each in systems]
        generation = Generation(self, tokens.to(self.device), readings, counts)
        return generation.explain([each.used_numbers() for each in systems])
