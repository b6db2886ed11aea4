"""N-EPT's settings. Without `noun_operators` they build plain EPT."""

from .configuration_shared import SolverConfig


class NEPTConfig(SolverConfig):
    """docs/configuration.md describes each field."""

    model_type = "nept"
    declares_unknowns = True

    noun_operators: bool = True
    asked_loss_weight: float = 0.0
    operator_token_ids: list[list[int]] | None = None
