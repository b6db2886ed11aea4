"""What EPT-X and N-EPT share: an encoder, and an expression decoder to train, search and score with."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import torch
from torch import Tensor
from transformers import AutoModel, PreTrainedModel, PreTrainedTokenizerBase
from transformers.utils import ModelOutput

from .algebra.program import to_program, to_system
from .algebra.system import System
from .configuration_shared import SolverConfig
from .decoding.grammar import Grammar
from .decoding.program_search import ProgramSearch
from .decoding.search import beam_search
from .hub.saving import HubMixin
from .layers.backbones import DecoderBody, PretrainedDecoder, encoder_of
from .layers.expression_decoder import IGNORE, ExpressionDecoder, Memory, Prepared
from .layers.inputs import TokenBatch, pad, position_mask
from .layers.packing import PACKED_ATTENTION, encode_packed
from .layers.products import choose_products
from .layers.transformer import TransformerDecoder, normalised
from .processing_eptx import EPTXProcessor
from .records import Proposal, Reading, Triple


@dataclass
class SolverOutput(ModelOutput):
    loss: Tensor | None = None
    losses: dict[str, Tensor] | None = None  # the parts of `loss`, each a mean over the batch


class SolverModel(HubMixin):
    config: SolverConfig
    main_input_name = "tokens"
    _supports_sdpa = True
    declares_unknowns: bool

    def __init__(self, config: SolverConfig, body: DecoderBody | None = None) -> None:
        super().__init__(config)
        self.encoder = encoder_of(AutoModel.from_config(config.encoder_config))
        if config.pack_sequences:
            self.encoder.set_attn_implementation(PACKED_ATTENTION)
        shape = config.decoder_shape
        self.expression_decoder = ExpressionDecoder(
            body or TransformerDecoder(shape, config.decoder_layers, config.share_decoder_layers),
            config.operand_table,
            shape.hidden_size,
            config.pointer_size or shape.hidden_size,
            config.sequential_operands,
            config.track_coverage,
            config.rank_from_question,
        )

    def post_init(self) -> None:
        super().post_init()
        choose_products(self)

    @classmethod
    def token_settings(cls, tokenizer: PreTrainedTokenizerBase, settings: dict[str, Any]) -> dict[str, Any]:
        """The config fields that depend on the tokenizer."""
        raise NotImplementedError

    @classmethod
    def from_backbone(cls, backbone: PreTrainedModel, processor: EPTXProcessor, **settings: Any) -> Self:
        """A model to train, whose encoder (and pretrained decoder, if it has one) start from `backbone`."""
        settings |= cls.token_settings(processor.tokenizer, settings)
        model = cls(cls.config_class(encoder_config=backbone.config.to_dict(), **settings))
        model.processor = processor
        model.encoder.load_state_dict(encoder_of(backbone).state_dict())
        for module in list(model.modules()):
            if isinstance(module, PretrainedDecoder):
                source = backbone.decoder if backbone.config.is_encoder_decoder else backbone
                module.stack.load_state_dict(source.state_dict(), strict=False)  # BERT has no cross-attention to give
        return model

    def get_input_embeddings(self) -> torch.nn.Embedding:
        return self.encoder.get_input_embeddings()

    def encode(self, tokens: TokenBatch) -> Tensor:
        """(batch, length, hidden), scaled alike whatever the encoder."""
        is_joint = tokens.segments is not None
        if self.config.pack_sequences and tokens.input_ids.is_cpu and not is_joint:
            states = encode_packed(self.encoder, tokens)
        else:
            has_segments = is_joint and getattr(self.encoder.config, "type_vocab_size", 0) > 1
            segments = {"token_type_ids": tokens.segments} if has_segments else {}
            states = self.encoder(input_ids=tokens.input_ids, attention_mask=tokens.mask, **segments).last_hidden_state
        if self.config.word_skip:
            # A sentence encoder all but merges opposites such as "more" and "fewer"; their embeddings still differ.
            states = normalised(states) + self.config.word_skip * normalised(
                self.get_input_embeddings()(tokens.input_ids)
            )
        return normalised(states)

    def noun_positions(self, readings: Sequence[Reading], needed: bool) -> Tensor:
        mask = position_mask(readings, self.device)
        return mask if needed and self.config.noun_operators else mask[:, :0]

    def prepare(self, memory: Memory) -> Prepared:
        return self.expression_decoder.prepare(memory)

    def encode_system(self, system: System, reading: Reading) -> list[Triple]:
        return self.expression_decoder.table.encode(to_program(system, self.declares_unknowns), reading.offsets)

    def program_loss(self, memory: Memory, systems: Sequence[System], readings: Sequence[Reading]) -> Tensor:
        """Summed over the problems."""
        programs = pad(list(map(self.encode_system, systems, readings)), (IGNORE,) * 3, self.device)
        return -self.expression_decoder(
            self.prepare(memory), programs, self.config.label_smoothing, self.config.query_loss_weight
        ).sum()

    def check_every(self) -> int:
        """How many tokens a search goes between looks at what has finished, each of which stalls an accelerator."""
        return 1 if self.device.type == "cpu" else 8

    def search_programs(
        self, prepared: Prepared, readings: Sequence[Reading], counts: Sequence[int], view: str
    ) -> list[list[Proposal]]:
        """`counts` are the unknowns that each problem has without declaring any."""
        table = self.expression_decoder.table
        declares = torch.tensor(counts, device=self.device) == 0
        may_declare = torch.stack([declares & self.declares_unknowns, declares & self.config.noun_operators], dim=1)
        state = ProgramSearch(self.expression_decoder, prepared, Grammar(table, may_declare, declares))
        margin = self.config.beam_margin or float("inf")
        found = beam_search(state, self.config.program_beams, 3 * table.max_steps, margin, 3 * self.check_every() // 2)
        proposals: list[list[Proposal]] = [[] for _ in readings]
        for row, hypotheses in enumerate(found):
            for score, choices in hypotheses:
                program = table.decode(choices, readings[row].offsets)
                padded = [*choices, 0, 0]
                steps = tuple((padded[i], padded[i + 1], padded[i + 2]) for i in range(0, 3 * len(program), 3))
                proposals[row].append(Proposal(to_system(program, counts[row]), steps, {view: score}))
        return proposals

    def score_programs(self, prepared: Prepared, proposals: Sequence[Sequence[Proposal]], view: str) -> None:
        """Adds the log probability under `view` to each proposal that lacks it."""
        waiting = [(row, each) for row, group in enumerate(proposals) for each in group if view not in each.log_probs]
        waiting.sort(key=lambda pair: len(pair[1].steps))
        for start in range(0, len(waiting), 64):
            rows, chunk = zip(*waiting[start : start + 64], strict=True)
            programs = pad([each.steps for each in chunk], (IGNORE,) * 3, self.device)
            scores = self.expression_decoder(prepared.read_by(torch.tensor(rows, device=self.device)), programs)
            for each, score in zip(chunk, scores.tolist(), strict=True):
                each.log_probs[view] = score
