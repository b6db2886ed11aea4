from support import LABELS, ROOT, run_two_ranks, write_lines


def test_scoring_across_two_processes_keeps_the_order(trained_folder, tmp_path):
    labels = write_lines(tmp_path / "labels.jsonl", [*LABELS, LABELS[0]])
    printed = run_two_ranks(ROOT / "examples/score_across_processes.py", labels, trained_folder)
    assert "100.00% of 5 problems, on 2 processes" in printed
