import json

from support import LATE, TEXTS, run_python, tiny_model
from transformers import AutoModel, AutoTokenizer, pipeline

from eptx import EPTXModel, EPTXProcessor


def test_a_saved_folder_loads_in_a_fresh_process_also_after_a_resave(trained_folder, tmp_path):
    script = """
import sys
from transformers import AutoModel, pipeline
print(pipeline("math-explain", model=sys.argv[1], trust_remote_code=True)(sys.argv[3])["answers"])
AutoModel.from_pretrained(sys.argv[1], trust_remote_code=True).save_pretrained(sys.argv[2])
"""
    for source, target in ((trained_folder, tmp_path / "second"), (tmp_path / "second", tmp_path / "third")):
        done = run_python("-c", script, source, target, TEXTS[0], cwd=tmp_path)
        assert done.stdout.strip() == "[7]", done.stderr
        assert {each.name for each in target.iterdir()} == {each.name for each in trained_folder.iterdir()}


def test_a_pipeline_saves_a_complete_repository(trained, tmp_path):
    pipeline("math-explain", model=trained).save_pretrained(tmp_path)
    config = json.loads((tmp_path / "config.json").read_text())
    assert config["format_version"] == 2 and "custom_pipelines" not in config
    assert "library_name: transformers" in (tmp_path / "README.md").read_text(encoding="utf-8")
    assert pipeline("math-explain", model=str(tmp_path))(TEXTS[0])["answers"] == [7]


def test_without_the_package_the_message_is_ours(trained_folder):
    done = run_python("-S", trained_folder / "modeling_eptx.py")
    assert "not on PyPI" in done.stderr


def test_the_processor_loads_without_importing_the_package(trained_folder, tmp_path):
    script = """
import sys
from transformers import AutoProcessor
print(type(AutoProcessor.from_pretrained(sys.argv[1], trust_remote_code=True)).__name__)
"""
    done = run_python("-c", script, trained_folder, cwd=tmp_path)
    assert done.stdout == "EPTXProcessor\n", done.stderr


def test_only_an_untouched_card_is_rewritten(tmp_path):
    model, card = tiny_model(**LATE), tmp_path / "README.md"
    model.save_pretrained(tmp_path)
    model.config.max_text_tokens = 123
    model.save_pretrained(tmp_path)
    generated = card.read_bytes()
    assert b"123 tokens" in generated
    for written in (b"# Caf\xe9 notes", generated + b"More.", generated.replace(b"license: unknown", b"license: mit")):
        card.write_bytes(written)
        model.save_pretrained(tmp_path)
        assert card.read_bytes() == written


def test_shards_replace_whole_weights_and_all_files_have_one_mode(trained, tmp_path):
    tiny_model(**LATE).save_pretrained(tmp_path)
    assert len({each.stat().st_mode for each in tmp_path.iterdir()}) == 1
    trained.save_pretrained(tmp_path, max_shard_size="100KB")
    assert len({each.stat().st_mode for each in tmp_path.iterdir()}) == 1
    assert pipeline("math-explain", model=str(tmp_path))(TEXTS[0])["answers"] == [7]


def test_no_file_names_a_local_backbone(backbone_folder, tmp_path):
    processor = EPTXProcessor(AutoTokenizer.from_pretrained(backbone_folder))
    summary = {"backbone": str(backbone_folder), "stages": [], "dev": {}}
    backbone = AutoModel.from_pretrained(backbone_folder)
    EPTXModel.from_backbone(backbone, processor, training_summary=summary, **LATE).save_pretrained(tmp_path)
    assert not [each for each in tmp_path.iterdir() if str(backbone_folder.parent).encode() in each.read_bytes()]
