import torch
from support import LABELS, WIDE

from eptx.datasets_scripts.labels import parse_label
from eptx.training.verifying import fit_verifier, lessons
from eptx.training.widening import widened


def test_the_verifier_learns_to_overrule_the_decoder(trained):
    torch.manual_seed(0)
    model = widened(trained, {"verifier_layers": WIDE["verifier_layers"], "program_beams": 8})
    [(exhibits, is_right)] = lessons(model, [parse_label(each) for each in LABELS])
    assert is_right.any() and not is_right.all()
    exhibits.log_probs = torch.where(is_right, -1.0, 0.0)

    def right_first():
        logits = model.verifier(exhibits)
        return sum(is_right[(logits - 99 * (exhibits.owners != each)).argmax()] for each in exhibits.owners.unique())

    before = right_first()
    fit_verifier(model.verifier, [(exhibits, is_right)] * 300)
    assert before < right_first() == len(LABELS)
