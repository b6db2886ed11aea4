import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import LABELS, TEXTS, write_lines

from eptx.app.label_store import Conflict, LabelStore


def test_writers_that_share_only_the_file_lose_nothing(tmp_path):
    path, link = tmp_path / "labels.jsonl", tmp_path / "link.jsonl"
    link.symlink_to(path)

    def label(name):
        store = LabelStore([], name)
        for number in range(40):
            store.save({"text": f"{name.stem} {number}", "decline": "no question"})

    with ThreadPoolExecutor() as pool:
        list(pool.map(label, [path, link]))
    assert len(LabelStore([], path).records()) == 80
    assert link.is_symlink()


def test_a_label_is_replaced_where_it_stands_and_other_lines_stay_as_written(tmp_path):
    path, other = tmp_path / "labels.jsonl", '{"question":"Mine",   "price": 1.50}'
    path.write_text(f"{json.dumps(LABELS[0])}\n{other}\n")
    store, changed = LabelStore(TEXTS, path), LABELS[0] | {"answer_unit": "pens"}
    assert store.next_unlabelled() == 1
    store.save(changed, replaces=LABELS[0])
    assert path.read_text().splitlines() == [json.dumps(changed), other]


@pytest.mark.parametrize("seen", [None, LABELS[0] | {"id": "older"}])
def test_a_label_that_was_not_seen_is_not_replaced(tmp_path, seen):
    store = LabelStore(TEXTS, write_lines(tmp_path / "labels.jsonl", LABELS[:1]))
    with pytest.raises(Conflict):
        store.save({"text": TEXTS[0], "decline": "no question"}, replaces=seen)
    assert store.records() == {TEXTS[0]: LABELS[0]}
