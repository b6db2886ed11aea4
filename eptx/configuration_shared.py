"""The settings that EPT-X and N-EPT have in common."""

from fractions import Fraction
from typing import Any

from transformers import AutoConfig, PreTrainedConfig
from transformers.configuration_utils import SubConfigSpec

from .layers.operands import OperandTable
from .layers.transformer import DecoderShape

FORMAT_VERSION = 1
CONSTANTS = "0 0.01 0.05 0.1 0.25 0.5 1 2 3 3.14 4 5 6 7 8 9 10 12 16 24 25 50 60 100 180 360 1000 10000 -1 -2 -3"


class SolverConfig(PreTrainedConfig):
    """docs/configuration.md describes each field."""

    sub_configs_defaults = {"encoder_config": SubConfigSpec(AutoConfig, model_type="electra")}  # noqa: RUF012

    encoder_config: Any = None
    format_version: int = FORMAT_VERSION
    language: str | None = None
    constants: str = CONSTANTS
    max_text_tokens: int = 200
    max_numbers: int = 24
    max_unknowns: int = 9
    max_steps: int = 36
    noun_operators: bool = False
    pack_sequences: bool = False
    word_skip: float = 0.0

    decoder_layers: int = 6
    share_decoder_layers: bool = True
    attention_size: int | None = None
    attention_heads: int | None = None
    feedforward_size: int | None = None
    pointer_size: int | None = None
    pre_norm: bool = False
    sequential_operands: bool = False
    track_coverage: bool = False
    rank_from_question: bool = False
    decoder_dropout: float = 0.1
    label_smoothing: float = 0.01
    query_loss_weight: float = 1.0

    program_beams: int = 3
    beam_margin: float | None = None
    ranking_weights: dict[str, float] | None = None
    edit_weights: dict[str, float] | None = None
    asked_weights: dict[str, float] | None = None
    confidence_weights: dict[str, float] | None = None
    solved_threshold: float = 0.5
    training_summary: dict[str, Any] | None = None

    def __post_init__(self, **kwargs: Any) -> None:
        if self.format_version > FORMAT_VERSION:
            raise ValueError(f"this model has format version {self.format_version}: upgrade eptx to load it")
        super().__post_init__(**kwargs)
        if self.pack_sequences and self.encoder_config.model_type not in ("bert", "electra"):
            raise ValueError("pack_sequences needs a BERT or ELECTRA encoder")
        size = self.encoder_config.hidden_size
        if self.word_skip and getattr(self.encoder_config, "embedding_size", size) != size:
            raise ValueError("word_skip needs word embeddings as wide as the encoder")

    @classmethod
    def register_for_auto_class(cls, auto_class: Any = None) -> None:
        """Does nothing, or a save would try to copy the package's source (see hub/saving.py)."""

    @property
    def operand_table(self) -> OperandTable:
        constants = tuple(map(Fraction, self.constants.split()))
        return OperandTable(constants, self.max_unknowns, self.max_numbers, self.max_steps)

    @property
    def decoder_shape(self) -> DecoderShape:
        """Sizes left open follow the encoder's."""
        size = self.encoder_config.hidden_size
        heads = self.attention_heads or self.encoder_config.num_attention_heads
        feedforward = self.feedforward_size or 4 * size
        return DecoderShape(size, self.attention_size or size, heads, feedforward, self.decoder_dropout, self.pre_norm)
