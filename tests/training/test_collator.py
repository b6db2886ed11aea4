import pytest
from support import LATE, tiny_model
from transformers import Trainer, TrainingArguments

import eptx
from eptx.datasets_scripts import load_dataset


def stock_trainer(folder, **settings):
    model = tiny_model(**LATE | {"max_steps": 36})
    arguments = TrainingArguments(
        folder, max_steps=30, learning_rate=3e-3, logging_steps=10, use_cpu=True, report_to="none", **settings
    )
    rows = load_dataset("written-numeric")
    collator = eptx.DataCollatorForProblems(model.processor)
    dev = rows["dev"].select(range(8))
    return Trainer(model, arguments, train_dataset=rows["train"], eval_dataset=dev, data_collator=collator)


def test_a_stock_trainer_trains_and_evaluates(tmp_path):
    trainer = stock_trainer(tmp_path, remove_unused_columns=False)
    before = trainer.evaluate()["eval_loss"]
    trainer.train()
    assert trainer.evaluate()["eval_loss"] < 0.8 * before


def test_data_parallel_is_refused_since_it_would_lose_problems():
    with pytest.raises(RuntimeError, match="accelerate launch"):
        tiny_model(**LATE)._replicate_for_data_parallel()
