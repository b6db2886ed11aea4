"""The papers' figures, to print beside ours."""

# Kim et al. (2022), Tables 3 to 7 and 10, for EPT-X on PEN.
_PEN = {
    "correctness": (72.88, 69.59),
    "from_explanations": (66.03, 62.19),
    "from_text": (76.16, 73.70),
    "gold_explanations": (86.03, 85.21),
    "gold_explanations_alone": (83.29, 85.20),
    "bleu": (60.07, 60.49),
    "rouge_l": (77.99, 78.34),
    "cider": (347.1, 341.5),
    "bleurt": (69.61, 69.59),
    "comprehensiveness": (5.97, 6.56),
    "sufficiency": (1.20, 1.19),
}
_PER_CORPUS = {"mawps": 84.57, "draw": 56.0, "alg514": 67.07}
_NOUN_MWP = {"correctness": 84.33}  # Cha et al. (2022), Table 5, base size

NOTES = {
    "pen": (
        "The paper's column is EPT-X (263M parameters), given PEN's number marks. Its single-input figures are from "
        "separately trained models (EPT-XF, EPT-XU), and its per-corpus ones from one model per corpus on other splits "
        "(Table 10). Its EPT without explanations has 77.26 on dev and 74.52 on test."
    ),
    "mawps": "The paper's figure is EPT-X over five folds (Table 10). N-EPT on T5-small has 83.27 (Table 6).",
    "noun-mwp": "The paper's figure is five-fold cross-validation on 604 problems, of which these 202 are public.",
}


def paper_figures(dataset: str, split: str | None) -> dict[str, float]:
    if dataset == "pen" and split in ("dev", "test"):
        return {name: pair[split == "test"] for name, pair in _PEN.items()} | _PER_CORPUS
    if dataset.startswith("noun-mwp"):
        return _NOUN_MWP
    corpus = dataset.partition("-fold")[0]
    return {"correctness": _PER_CORPUS[corpus]} if corpus in _PER_CORPUS and split == "test" else {}
