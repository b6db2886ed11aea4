"""What each decoding idea is worth on PEN dev: python benchmarks/ablations.py PEN_DIR [MODEL]"""

import copy
import sys
from statistics import fmean

from eptx.answering.verdict import judge
from eptx.datasets_scripts import load_problems
from eptx.engine.batching import predict
from eptx.evaluation.errors import EXPLANATION_FAULTS, explanation_faults
from eptx.evaluation.scoring import is_correct
from eptx.hub.loading import load

if __name__ == "__main__":
    problems, model = load_problems("pen", "dev", sys.argv[1]), load(sys.argv[2] if sys.argv[2:] else "eptx-small-en")
    shipped = model.config
    weights = shipped.ranking_weights or {}
    views = {name: weights[name] for name in ("both", "text", "explanations")}
    changes: dict[str, dict[str, object]] = {
        "as shipped": {},
        "no draft": {"draft_first": False},
        "one view": {"ranking_weights": weights | {"both": sum(views.values()), "text": 0, "explanations": 0}},
        "no plausibility features": {"ranking_weights": views},
        "the beam's own order": {"ranking_weights": None, "draft_first": False},
        "three beams": {"program_beams": 3},
        "no phrase constraints": {"block_stutter": False, "distinct_explanations": False},
    }
    for name, settings in changes.items():
        model.config = copy.deepcopy(shipped)
        model.config.update(settings)
        verdicts = [judge(each, model.config) for each in predict(model, [each.text for each in problems])]
        faults = [fault for found in map(explanation_faults, problems, verdicts) for fault in found]
        score = 100 * fmean(map(is_correct, problems, verdicts))
        shared, stutters = faults.count(EXPLANATION_FAULTS[0]), faults.count(EXPLANATION_FAULTS[-1])
        print(f"{name}: {score:.1f}% ({shared} shared phrases, {stutters} stutters)")
