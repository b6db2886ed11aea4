"""A BERT encoder and linear layers in ONNX Runtime, with int8 products.

The graphs are written from the weights in a fraction of a second, so they are kept in memory alone and can't go stale
on disk. Every row of a product has scales of its own, so a text's result doesn't depend on the rest of its batch.
"""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import onnxruntime
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers import PreTrainedModel
from transformers.modeling_outputs import BaseModelOutput

_INPUT = "inputs"
_RUNTIME_DOMAIN = "com.microsoft"
_RUNTIME_OPERATORS = ("MatMulIntegerToFloat", "MultiHeadAttention", "SkipLayerNormalization", "Gelu")
_ZERO = torch.tensor(128, dtype=torch.uint8)  # the runtime's fast products take unsigned inputs
_ONE = torch.tensor(1.0)


def _weight_steps() -> int:
    """Without VNNI, an x86 processor sums pairs of products in 16 bits, which full int8 weights would overflow."""
    abilities = torch.cpu.get_capabilities()
    return 127 if abilities.get("avx512_vnni") or abilities.get("avx_vnni") else 63


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.weights: list[Any] = []
        self._rounded_inputs: dict[str, tuple[str, str]] = {}

    def _name(self, value: str | Tensor) -> str:
        if isinstance(value, str):
            return value
        self.weights.append(numpy_helper.from_array(value.detach().numpy(), f"weight{len(self.weights)}"))
        return self.weights[-1].name

    def add(self, operator: str, *inputs: str | Tensor, **attributes: Any) -> str:
        output = f"value{len(self.nodes)}"
        domain = _RUNTIME_DOMAIN if operator in _RUNTIME_OPERATORS else ""
        self.nodes.append(
            helper.make_node(operator, list(map(self._name, inputs)), [output], domain=domain, **attributes)
        )
        return output

    def _rounded(self, inputs: str) -> tuple[str, str]:
        """8-bit values, and each row's scale. Query, key and value share them."""
        if inputs not in self._rounded_inputs:
            largest = self.add("ReduceMax", self.add("Abs", inputs), axes=[-1])
            scales = self.add("Add", self.add("Mul", largest, torch.tensor(1 / 127)), torch.tensor(1e-20))
            self._rounded_inputs[inputs] = (
                self.add("QuantizeLinear", self.add("Div", inputs, scales), _ONE, _ZERO),
                scales,
            )
        return self._rounded_inputs[inputs]

    def linear(self, inputs: str, layer: nn.Linear) -> str:
        weight = layer.weight.detach()
        column_scales = weight.abs().amax(dim=1).clamp(min=1e-12) / _weight_steps()
        columns = (weight.T / column_scales).round_().to(torch.int8).contiguous()
        rows, row_scales = self._rounded(inputs)
        product = self.add(
            "Mul", self.add("MatMulIntegerToFloat", rows, columns, _ONE, column_scales, _ZERO), row_scales
        )
        return product if layer.bias is None else self.add("Add", product, layer.bias)

    def residual(self, inputs: str, skipped: str, block: Any) -> str:
        norm = block.LayerNorm
        update = self.linear(inputs, block.dense)
        return self.add("SkipLayerNormalization", update, skipped, norm.weight, norm.bias, epsilon=norm.eps)

    def session(self, output: str) -> onnxruntime.InferenceSession:
        inputs, outputs = ([helper.make_tensor_value_info(name, TensorProto.FLOAT, None)] for name in (_INPUT, output))
        model = helper.make_model(
            helper.make_graph(self.nodes, "layers", inputs, outputs, self.weights),
            opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME_DOMAIN, 1)],
            ir_version=9,
        )
        options = onnxruntime.SessionOptions()
        # Texts share out the cores better than one text's products do, and a pool of the runtime's would hang a fork.
        options.intra_op_num_threads = 1
        # Both would keep memory for each of the many shapes that a search goes through.
        options.enable_mem_pattern = options.enable_cpu_mem_arena = False
        return onnxruntime.InferenceSession(model.SerializeToString(), options, providers=["CPUExecutionProvider"])


def _run(session: onnxruntime.InferenceSession, inputs: Tensor) -> Tensor:
    return torch.from_numpy(session.run(None, {_INPUT: inputs.numpy()})[0])


def _layers_session(encoder: PreTrainedModel) -> onnxruntime.InferenceSession:
    graph, config, states = _Graph(), encoder.config, _INPUT
    for layer in encoder.encoder.layer:
        attention = layer.attention.self
        projections = [graph.linear(states, each) for each in (attention.query, attention.key, attention.value)]
        mixed = graph.add("MultiHeadAttention", *projections, num_heads=config.num_attention_heads)
        states = graph.residual(mixed, states, layer.attention.output)
        widened = graph.add("Gelu", graph.linear(states, layer.intermediate.dense))
        states = graph.residual(widened, states, layer.output)
    return graph.session(states)


class OnnxLayers(nn.Module):
    """Linear layers in a row, with a GELU between each two."""

    def __init__(self, first: nn.Linear, *others: nn.Linear) -> None:
        super().__init__()
        graph = _Graph()
        states = graph.linear(_INPUT, first)
        for layer in others:
            states = graph.linear(graph.add("Gelu", states), layer)
        self.session = graph.session(states)

    def forward(self, inputs: Tensor) -> Tensor:
        return _run(self.session, inputs)


class OnnxEncoder(nn.Module):
    """Each text runs by itself, so nothing is padded."""

    def __init__(self, encoder: PreTrainedModel) -> None:
        super().__init__()
        self.config, self.embeddings = encoder.config, encoder.embeddings
        self.session = _layers_session(encoder)

    def get_input_embeddings(self) -> nn.Embedding:
        return self.embeddings.word_embeddings

    def forward(
        self, input_ids: Tensor, attention_mask: Tensor, token_type_ids: Tensor | None = None
    ) -> BaseModelOutput:
        """Each argument is (batch, length), padded on the right."""
        embedded, lengths = self.embeddings(input_ids, token_type_ids), attention_mask.sum(dim=1).tolist()
        texts = [row[None, :length] for row, length in zip(embedded, lengths, strict=True)]
        run, threads = partial(_run, self.session), min(torch.get_num_threads(), len(texts))
        if threads == 1:
            states = list(map(run, texts))
        else:
            with ThreadPoolExecutor(threads) as workers:
                states = list(workers.map(run, texts))
        return BaseModelOutput(pad_sequence([each[0] for each in states], batch_first=True))
