import pytest
import torch
from support import LATE, SMALL, TEXTS, WIDE, tiny_model

from eptx import EPTXModel, NEPTModel
from eptx.algebra.operators import EQUALS, Kind
from eptx.decoding.programs import ProgramWriter
from eptx.layers.packing import encode_packed


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("model_class", "settings"), [(NEPTModel, SMALL), (EPTXModel, LATE)])
def test_random_weights_write_only_well_formed_programs(model_class, settings, seed):
    model = tiny_model(model_class, **settings | {"program_beams": 8})
    torch.manual_seed(seed)
    for parameter in model.parameters():
        parameter.data.normal_(std=0.5)
    for prediction in model.generate(**model.processor([*TEXTS, "Who is first, Ana or Bo?"])):
        assert prediction.proposals
        for proposal in prediction.proposals:
            system = proposal.system
            assert system.equations and system.unknown_count
            assert bool(system.query) == (len(system.candidates) >= 2)
            assert all(index < len(prediction.reading.quantities) for index in system.used_numbers())
            assert list(system.candidates) == sorted(system.candidates)
            # No step dangles, and none is used twice.
            assert len(model.expression_decoder.table.program(system)) == len(proposal.steps) <= model.config.max_steps


@pytest.mark.parametrize(("kind", "settings"), [("bert", SMALL), ("bert", {"max_steps": 12}), ("t5", SMALL)])
def test_cached_search_scores_equal_a_full_pass(kind, settings):
    model = tiny_model(NEPTModel, kind, **settings)
    inputs = model.processor(TEXTS)
    proposals = [each.proposals for each in model.generate(**inputs)]
    ProgramWriter(model.config, model.expression_decoder).score(model.prepare(**inputs)[1], proposals, "again")
    for proposal in (each for group in proposals for each in group):
        assert proposal.log_probs["again"] == pytest.approx(proposal.log_probs["text"], abs=1e-3)


@pytest.mark.parametrize("settings", [LATE, {"max_steps": 12, "max_explanation_tokens": 6}])
def test_an_accelerators_search_finds_what_a_cpus_does(settings, monkeypatch):
    model = tiny_model(**settings)
    inputs = model.processor(TEXTS)
    on_cpu = model.generate(**inputs)
    for module in ("programs", "phrases"):
        monkeypatch.setattr(f"eptx.decoding.{module}.check_interval", lambda device: 8)
    for ours, theirs in zip(on_cpu, model.generate(**inputs), strict=True):
        assert ours.explanations == theirs.explanations
        assert [each.steps for each in ours.proposals] == [each.steps for each in theirs.proposals] != []


@pytest.mark.parametrize("seed", range(3))
def test_random_weights_write_the_wider_language_soundly(seed):
    model = tiny_model(**WIDE | {"program_beams": 8})
    torch.manual_seed(seed)
    for parameter in model.parameters():
        parameter.data.normal_(std=0.5)
    table = model.expression_decoder.table
    for prediction in model.generate(**model.processor(TEXTS)):
        assert prediction.proposals
        for proposal in prediction.proposals:
            taken = {operand - table.steps_start for step in proposal.steps for operand in step[1:]}
            results = {i for i, step in enumerate(proposal.steps) if table.operators[step[0]].result is Kind.VALUE}
            assert results <= taken
            assert proposal.system.query or all(each.operator is EQUALS for each in proposal.system.equations)


def test_shared_keys_score_as_fresh_ones(monkeypatch):
    model = tiny_model(**LATE)
    inputs, decoder = model.processor(TEXTS), model.expression_decoder
    shared, prepare = model.generate(**inputs), decoder.prepare
    monkeypatch.setattr(decoder, "prepare", lambda memory, context=None: prepare(memory))
    for ours, theirs in zip(shared, model.generate(**inputs), strict=True):
        assert ours.proposals[0].log_probs == pytest.approx(theirs.proposals[0].log_probs, abs=1e-4)


@pytest.mark.parametrize(("kind", "copies"), [("bert", 1), ("bert", 40), ("electra", 1)])
@torch.no_grad()
def test_packing_changes_no_vector(kind, copies):
    model = tiny_model(kind=kind, **LATE | {"word_skip": 0.0})
    tokens = model.processor([*TEXTS, "Who?", "9 pens"] * copies)["tokens"]
    packed = encode_packed(model.encoder, tokens)
    for attention in (model.encoder.config._attn_implementation, "eager"):
        model.encoder.set_attn_implementation(attention)
        plain = model.encoder(input_ids=tokens.input_ids, attention_mask=tokens.mask).last_hidden_state
        torch.testing.assert_close(packed[tokens.mask], plain[tokens.mask], atol=1e-5, rtol=1e-4)


def test_packing_changes_no_gradient():
    model = tiny_model(**LATE | {"word_skip": 0.0})
    tokens = model.processor([*TEXTS, "Who?", "9 pens"] * 2)["tokens"]
    packed = encode_packed(model.encoder, tokens)
    plain = model.encoder(input_ids=tokens.input_ids, attention_mask=tokens.mask).last_hidden_state
    weight, signal = model.get_input_embeddings().weight, torch.randn_like(plain) * tokens.mask[..., None]
    ours, theirs = (torch.autograd.grad(each, weight, signal)[0] for each in (packed, plain))
    torch.testing.assert_close(ours, theirs, atol=1e-2, rtol=1e-3)
