"""The asked value on written numeric dev, as written and mistyped: python benchmarks/mistyped.py [MODEL]"""

import random
import sys
from statistics import fmean

from eptx.answering.verdict import judge
from eptx.datasets_scripts import load_problems
from eptx.engine.batching import predict
from eptx.evaluation.scoring import answer_is_right
from eptx.hub.loading import load
from eptx.training.mistyping import mistype

if __name__ == "__main__":
    problems, model = load_problems("written-numeric", "dev"), load(sys.argv[1] if sys.argv[1:] else "eptx-small-en")
    rng = random.Random(0)
    for name, told in (("as written", problems), ("mistyped", [mistype(each, rng) for each in problems])):
        verdicts = [judge(each, model.config) for each in predict(model, [each.text for each in told])]
        print(f"{name}: {100 * fmean(map(answer_is_right, problems, verdicts)):.1f}%")
