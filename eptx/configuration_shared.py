"""The settings that EPT-X and N-EPT have in common."""

from dataclasses import fields
from fractions import Fraction
from typing import Any, ClassVar, cast

from pydantic import TypeAdapter, ValidationError
from transformers import AutoConfig, PreTrainedConfig
from transformers.configuration_utils import SubConfigSpec

from .algebra.operators import OPERATORS
from .records import DECLINE_REASONS

FORMAT_VERSION = 2
# The papers' language. A config's lists give the order of the rows in the weights.
PAPER_OPERATORS = "END + - * / ^ = VAR TAR arg ord find"
CONSTANTS = "0 0.01 0.05 0.1 0.25 0.5 1 2 3 3.14 4 5 6 7 8 9 10 12 16 24 25 50 60 100 180 360 1000 10000 -1 -2 -3"
BACKENDS = ("torch", "onnx-int8")
_FORMAT_1_REASONS = ["no question", "missing facts", "other language", "other mathematics", "not mathematics"]


def _check_values(config: "SolverConfig") -> None:
    """A wrong type or a senseless number would otherwise fail deep in a search, or not at all."""
    inherited = {each.name for each in fields(PreTrainedConfig)}
    for field in (each for each in fields(config) if each.name not in inherited):
        value, kind = getattr(config, field.name), cast(type, field.type)
        try:
            TypeAdapter(kind).validate_python(value, strict=True)
        except ValidationError as error:
            raise ValueError(f"the config's {field.name} is wrong: {error.errors()[0]['msg'].lower()}") from None
        is_size = kind in (int, int | None) and field.default != 0 and field.name != "window_size"
        if type(value) in (int, float) and not value >= int(is_size):
            raise ValueError(f"the config's {field.name} must be at least {int(is_size)}, not {value}")
    for constant in config.constants.split():
        try:
            Fraction(constant)
        except (ValueError, ZeroDivisionError):
            raise ValueError(f"the config's constants must be numbers, and {constant!r} is none") from None


class SolverConfig(PreTrainedConfig):
    """docs/configuration.md describes each field."""

    sub_configs_defaults = {"encoder_config": SubConfigSpec(AutoConfig, model_type="electra")}  # noqa: RUF012

    declares_unknowns: ClassVar[bool] = False  # by VAR steps, as EPT does

    encoder_config: Any = None
    format_version: int = FORMAT_VERSION
    as_published: bool = True
    language: str | None = None
    operators: str = PAPER_OPERATORS
    constants: str = CONSTANTS
    reuse_results: bool = False
    max_text_tokens: int = 200
    max_numbers: int = 24
    max_unknowns: int = 9
    max_steps: int = 36
    noun_operators: bool = False
    learn_to_decline: bool = False
    decline_reasons: list[str] | None = None
    pack_sequences: bool = False
    backend: str = "torch"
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
    decoder_dropout: float = 0.0
    label_smoothing: float = 0.01
    query_loss_weight: float = 1.0

    program_beams: int = 3
    beam_margin: float | None = None
    ranking_weights: dict[str, float] | None = None
    draft_weights: dict[str, float] | None = None
    edit_weights: dict[str, float] | None = None
    asked_weights: dict[str, float] | None = None
    confidence_weights: dict[str, float] | None = None
    solved_threshold: float = 0.5
    training_summary: dict[str, Any] | None = None

    def __post_init__(self, **kwargs: Any) -> None:
        if isinstance(self.format_version, int) and self.format_version > FORMAT_VERSION:
            raise ValueError(f"this model has format version {self.format_version}: upgrade eptx to load it")
        _check_values(self)
        if self.format_version == 1:
            self._migrate_from_format_1()
        if self.decline_reasons is None:
            self.decline_reasons = list(DECLINE_REASONS)
        symbols = self.operators.split()
        if set(symbols) - OPERATORS.keys() or symbols[:1] != ["END"] or set(PAPER_OPERATORS.split()) - set(symbols):
            raise ValueError(f"operators must be {PAPER_OPERATORS!r} and any others of: {' '.join(OPERATORS)}")
        if set(self.decline_reasons) - DECLINE_REASONS.keys():
            raise ValueError(f"decline_reasons must be among: {', '.join(DECLINE_REASONS)}")
        super().__post_init__(**kwargs)
        if self.pack_sequences and self.encoder_config.model_type not in ("bert", "electra"):
            raise ValueError("pack_sequences needs a BERT or ELECTRA encoder")
        self.check_backend(self.backend)
        size = self.encoder_config.hidden_size
        if self.attention_heads and (self.attention_size or size) % self.attention_heads:
            raise ValueError(f"attention_heads must divide the attention's size, {self.attention_size or size}")
        if self.word_skip and getattr(self.encoder_config, "embedding_size", size) != size:
            raise ValueError("word_skip needs word embeddings as wide as the encoder")

    def _migrate_from_format_1(self) -> None:
        """It listed no operators or reasons, and its weights have their rows in this order."""
        self.operators, self.decline_reasons = PAPER_OPERATORS, list(_FORMAT_1_REASONS)
        self.as_published = False
        self.format_version = 2

    def check_backend(self, backend: str) -> None:
        if backend not in BACKENDS:
            raise ValueError(f"backend must be one of {', '.join(BACKENDS)}, not {backend!r}")
        encoder = self.encoder_config
        if backend != "torch" and not (
            encoder.model_type in ("bert", "roberta", "xlm-roberta") and encoder.hidden_act == "gelu"
        ):
            raise ValueError(f"the backend {backend} needs a BERT or RoBERTa encoder")

    @classmethod
    def register_for_auto_class(cls, auto_class: Any = None) -> None:
        """Does nothing, or a save would try to copy the package's source (see hub/saving.py)."""
