"""Small problems, networks and servers that the tests share."""

import json
import os
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import ThreadingHTTPServer
from pathlib import Path

import pytest
import torch
from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers, processors
from transformers import AutoConfig, AutoModel, PreTrainedTokenizerFast

from eptx import DataCollatorForProblems, EPTXModel, EPTXProcessor
from eptx.datasets_scripts.labels import parse_label

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared" / "data"
PEN, NOUN_MWP = SHARED / "pen", SHARED / "noun-mwp"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="needs copies of PEN and Noun-MWP in ../shared/data")

LABELS = [
    {
        "text": "Mia has 9 pens and 4 caps. She loses 2 pens. How many pens are left?",
        "equations": ["x = 9 - 2"],
        "explanations": {"9": "the pens mia has", "2": "the pens she loses", "x": "the pens left"},
        "solution": {"x": "7"},
    },
    {
        "text": "Leo packs 6 boxes with 8 eggs each. How many eggs does he pack?",
        "equations": ["x = 6 * 8"],
        "explanations": {"6": "the number of boxes", "8": "the eggs in each box", "x": "the total of eggs"},
        "solution": {"x": "48"},
    },
    {
        "text": "Cats and dogs make 30 pets, with 12 more cats than dogs. How many dogs?",
        "equations": ["30 = c + d", "12 = c - d"],
        "explanations": {"30": "the total of pets", "12": "cats minus dogs", "c": "the cats", "d": "the dogs"},
        "solution": {"c": "21", "d": "9"},
        "asked": ["d"],
    },
    {
        "text": "Ana ran 5 laps and Bo ran 7 laps. Who ran more?",
        "candidates": ["Ana", "Bo"],
        "equations": ["{Ana} = 5", "{Bo} = 7"],
        "explanations": {"5": "the laps ana ran", "7": "the laps bo ran"},
        "query": {"ord": "-1"},
        "answer": "Bo",
    },
]
STEPWISE = {
    "text": "Mia packs 6 boxes. Each has 8 eggs. She loses 2 eggs. How many eggs are left?",
    "let": {"a": "6 * 8"},
    "equations": ["x = a - 2"],
    "explanations": {
        "6": "the number of boxes",
        "8": "the eggs in each box",
        "2": "the eggs she loses",
        "a": "the eggs Mia packs",
        "x": "the eggs left",
    },
    "solution": {"x": "46"},
    "answer_unit": "eggs",
}
TEXTS = [label["text"] for label in LABELS]
SMALL = {
    "decoder_layers": 2, "share_decoder_layers": False, "pre_norm": True, "sequential_operands": True,
    "decoder_dropout": 0.0, "noun_operators": True, "max_steps": 12, "track_coverage": True,
    "rank_from_question": True, "as_published": False,
}  # fmt: skip
LATE = SMALL | {
    "fusion": "late", "quantity_layers": 1, "explanation_prompt": "vector", "explanation_layers": 1,
    "explanation_beams": 1, "text_loss_weight": 1.0, "explanations_loss_weight": 0.5, "pack_sequences": True,
    "draft_first": True, "distinct_explanations": True, "block_stutter": True, "word_skip": 0.5,
    "edit_weights": {"both": 1.0, "explanations": 1.0},
    "max_explanation_tokens": 8, "ranking_weights": {"both": 1.0, "text": 0.5, "explanations": 0.5},
}  # fmt: skip
WIDE = LATE | {
    "operators": "END + - * / ^ = VAR TAR arg ord find > floor ceil mod round gcd lcm min max", "reuse_results": True,
    "name_steps": True, "verifier_layers": 1, "settled_chance": 0.5,
}  # fmt: skip


def write_lines(path, records):
    path.write_text("".join(json.dumps(each, ensure_ascii=False) + "\n" for each in records), encoding="utf-8")
    return path


def tiny_tokenizer():
    split = pre_tokenizers.BertPreTokenizer()
    corpus = f"{json.dumps(LABELS)} explain variable what is a number x0 x1".lower()
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *sorted({word for word, _ in split.pre_tokenize_str(corpus)})]
    core = Tokenizer(models.WordPiece({word: index for index, word in enumerate(words)}, unk_token="[UNK]"))
    core.normalizer, core.pre_tokenizer, core.decoder = normalizers.BertNormalizer(), split, decoders.WordPiece()
    core.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    return PreTrainedTokenizerFast(
        tokenizer_object=core, pad_token="[PAD]", unk_token="[UNK]", cls_token="[CLS]", sep_token="[SEP]"
    )


def tiny_backbone(kind="bert"):
    torch.manual_seed(0)
    if kind == "t5":
        sizes = {"d_model": 32, "d_ff": 64, "d_kv": 16, "num_layers": 1, "num_heads": 2, "dropout_rate": 0.0}
    elif kind == "distilbert":
        sizes = {"dim": 32, "hidden_dim": 64, "n_layers": 1, "n_heads": 2}
    else:
        sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2}
        sizes |= {"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0, "pad_token_id": 0}
        sizes |= {"embedding_size": 16} if kind == "electra" else {}
    return AutoModel.from_config(AutoConfig.for_model(kind, vocab_size=len(tiny_tokenizer()), **sizes))


def tiny_model(model_class=EPTXModel, kind="bert", **settings):
    return model_class.from_backbone(tiny_backbone(kind), EPTXProcessor(tiny_tokenizer()), **settings).eval()


def training_batch(model, labels=LABELS):
    return DataCollatorForProblems(model.processor)([parse_label(label).to_row() for label in labels])


def overfit(model, labels=LABELS, steps=150):
    batch, optimizer = training_batch(model, labels), torch.optim.Adam(model.parameters(), lr=4e-3)
    for _ in range(steps):
        optimizer.zero_grad()
        model.train()(**batch).loss.backward()
        optimizer.step()
    return model.eval()


def run_python(*arguments, env=None, **options):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=600, env=os.environ | (env or {}), **options)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def run_two_ranks(*arguments):
    launch = "-m accelerate.commands.launch --multi_gpu --num_processes 2 --main_process_ip 127.0.0.1"
    env = {"GLOO_SOCKET_IFNAME": "lo", "ACCELERATE_USE_CPU": "true"}
    done = run_python(*launch.split(), "--main_process_port", free_port(), *arguments, env=env)
    assert done.returncode == 0, done.stderr[-3000:]
    return done.stdout


@contextmanager
def serving(handler):
    server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.server_port}"
    finally:
        server.shutdown()
        server.server_close()


PHONE = (375, 667)


def field(page, name):
    return page.locator(f"#{name} textarea, #{name} input")


def press(page, button):
    page.get_by_role("button", name=button, exact=True).click()
