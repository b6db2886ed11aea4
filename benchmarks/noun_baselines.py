"""Held-out English noun problems, against an extractive and a generative model: python benchmarks/noun_baselines.py"""

import re

import torch
from transformers import AutoModelForQuestionAnswering, AutoModelForSeq2SeqLM, AutoTokenizer, pipeline

from eptx.datasets_scripts import load_problems

READER = "distilbert/distilbert-base-cased-distilled-squad"
WRITER = "google/flan-t5-small"
LONGEST_ANSWER = 8  # tokens


@torch.no_grad()
def extract(model: torch.nn.Module, texts: list[str]) -> list[str]:
    """The question is the last sentence that asks one, and the context is the whole problem."""
    questions = [(re.findall(r"[A-Za-z][^.?!]*\?", text) or re.split(r"(?<=\.) ", text))[-1] for text in texts]
    inputs = tokenizer(questions, texts, padding=True, return_offsets_mapping=True, return_tensors="pt")
    output = model(input_ids=inputs["input_ids"], attention_mask=inputs["attention_mask"])
    answers = []
    for row, text in enumerate(texts):
        inside = torch.tensor([part == 1 for part in inputs.sequence_ids(row)])
        allowed = (inside[:, None] & inside).triu().tril(LONGEST_ANSWER - 1)
        scores = (output.start_logits[row, :, None] + output.end_logits[row]).masked_fill(~allowed, -torch.inf)
        start, end = divmod(int(scores.argmax()), len(inside))
        answers.append(text[inputs["offset_mapping"][row, start, 0] : inputs["offset_mapping"][row, end, 1]])
    return answers


def generate(texts: list[str]) -> list[str]:
    tokenizer, model = AutoTokenizer.from_pretrained(WRITER), AutoModelForSeq2SeqLM.from_pretrained(WRITER)
    inputs = tokenizer(
        [f"Answer with a name from the text. {text}" for text in texts], padding=True, return_tensors="pt"
    )
    return tokenizer.batch_decode(model.generate(**inputs, max_new_tokens=LONGEST_ANSWER), skip_special_tokens=True)


if __name__ == "__main__":
    problems = load_problems("written-noun-en", "test")
    texts, solve = [each.text for each in problems], pipeline("math-explain")
    tokenizer, reader = AutoTokenizer.from_pretrained(READER), AutoModelForQuestionAnswering.from_pretrained(READER)
    runs = {
        READER: lambda: [
            each for start in range(0, len(texts), 32) for each in extract(reader, texts[start : start + 32])
        ],
        WRITER: lambda: generate(texts),
        "eptx-small-en": lambda: [str((each["answers"] or [""])[0]) for each in solve(texts)],
    }
    for name, run in runs.items():
        pairs = list(zip(run(), problems, strict=True))
        exact = 100 * sum(answer == each.answer for answer, each in pairs) / len(pairs)
        contained = 100 * sum(str(each.answer) in answer for answer, each in pairs) / len(pairs)
        print(f"{name}: exact match {exact:.1f}%, contains the answer {contained:.1f}%")
