"""EPT-X's settings. The defaults build the paper's model."""

from typing import Any

from .configuration_shared import SolverConfig

_CHOICES = {
    "variant": ("eptx", "xf", "xu", "p1-only"),
    "fusion": ("joint", "late"),
    "explanation_prompt": ("window", "vector"),
}
_MAIN_VIEWS = {"eptx": "both", "xf": "explanations", "xu": "text"}


class EPTXConfig(SolverConfig):
    """docs/configuration.md describes each field."""

    model_type = "eptx"

    variant: str = "eptx"
    fusion: str = "joint"
    quantity_layers: int = 0
    explanation_prompt: str = "window"
    window_size: int = 3
    explanation_layers: int | None = None
    explanation_vocabulary: list[int] | None = None
    max_explanation_tokens: int = 40
    explanation_beams: int = 5
    block_stutter: bool = False
    distinct_explanations: bool = False
    draft_first: bool = False
    settled_chance: float | None = None
    verifier_layers: int = 0
    name_steps: bool = False
    text_loss_weight: float = 0.0
    explanations_loss_weight: float = 0.0
    phrase_loss_weight: float = 1.0
    asked_loss_weight: float = 1.0
    prompt_token_ids: dict[str, list[int]] | None = None

    def __post_init__(self, **kwargs: Any) -> None:
        for name, choices in _CHOICES.items():
            if getattr(self, name) not in choices:
                raise ValueError(f"{name} must be one of {', '.join(choices)}, not {getattr(self, name)!r}")
        if self.noun_operators and self.variant == "xf":
            raise ValueError("EPT-XF never sees the text, so it can't point at nouns")
        if self.verifier_layers and not self.draft_first:
            raise ValueError("verifier_layers needs draft_first")
        if self.name_steps and not (self.explanation_prompt == "vector" and self.text_loss_weight):
            raise ValueError("name_steps needs explanation_prompt=vector and a text_loss_weight")
        super().__post_init__(**kwargs)

    @property
    def main_view(self) -> str | None:
        """What phase 2 reads."""
        return _MAIN_VIEWS.get(self.variant)

    def token_ids(self, name: str) -> list[int]:
        return (self.prompt_token_ids or {}).get(name, [0])

    def generated_token_ids(self) -> list[int]:
        """The end token first."""
        words = self.explanation_vocabulary or range(self.encoder_config.vocab_size)
        return list(dict.fromkeys([*self.token_ids("end"), *words]))
