from fractions import Fraction
from ..ranking import rank
def is_correct(problem, prediction, config):
    best = rank(prediction, config)[:1]
    if not best or not best[0].solution.solved: return False
    b = best[0]
    if problem.answer:
        return b.solution.candidate is not None and problem.text[slice(*b.system.candidates[b.solution.candidate])] == problem.answer
    return all(any(len(r)>=len(g) and all(abs(float(x)-float(Fraction(y)))<1e-3 for x,y in zip(r,g)) for r in b.solution.roots) for g in problem.roots)
