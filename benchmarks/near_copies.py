"""Lists the package's training problems that are near-copies of a dev or test problem, public or written.

    python benchmarks/near_copies.py PEN_DIR NOUN_MWP_DIR

Texts are compared as sets of word pairs (Korean: character triples) with their numbers masked. Only our own
ids are printed, so nobody has to read a test problem.
"""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from eptx.datasets_scripts import Problem, load_problems, read_labels
from eptx.datasets_scripts.written import DATA, FILES, HELD_OUT_ONE_BLOCK_IN

THRESHOLD = 0.6  # Jaccard similarity


def shingles(problem: Problem) -> set[tuple[str, ...]]:
    text = problem.text
    for quantity in reversed(problem.quantities):
        text = f"{text[: quantity.start]}0{text[quantity.end :]}"
    is_korean = re.search("[가-힣]", text)
    units, size = re.findall(r"\w" if is_korean else r"\w+", text.lower()), 3 if is_korean else 2
    return {tuple(units[index : index + size]) for index in range(len(units) - size + 1)}


def near_copies(held_out: Sequence[Problem], stems: Iterable[str]) -> Iterator[str]:
    sizes, holders = [], defaultdict(list)
    for index, each in enumerate(map(shingles, held_out)):
        sizes.append(len(each))
        for shingle in each:
            holders[shingle].append(index)
    for stem in stems:
        for problem in read_labels(DATA / f"{stem}.jsonl"):
            ours = shingles(problem)
            shared = Counter(index for shingle in ours for index in holders.get(shingle, ()))
            if any(count / (len(ours) + sizes[index] - count) >= THRESHOLD for index, count in shared.items()):
                yield problem.id


if __name__ == "__main__":
    pen_dir, noun_dir = sys.argv[1:]
    public = [problem for split in ("dev", "test") for problem in load_problems("pen", split, pen_dir)]
    public += load_problems("noun-mwp", "test", noun_dir)
    written = [
        each for name in HELD_OUT_ONE_BLOCK_IN for split in ("dev", "test") for each in load_problems(name, split)
    ]
    with_blocks = [stem for name in HELD_OUT_ONE_BLOCK_IN for stem in FILES[name]]
    train_only = [path.stem for path in sorted(DATA.glob("*.jsonl")) if path.stem not in with_blocks]
    found = [*near_copies(public, with_blocks), *near_copies(public + written, train_only)]
    print("\n".join(found) or "no near-copies")
    sys.exit(bool(found))
