"""A BERT encoder's layers in ONNX Runtime, with int8 products.

The graph is written from the weights in a fraction of a second, so it is kept in memory alone and can't go stale on
disk. Each text runs by itself: nothing is padded, and no scale is shared with the rest of a batch.
"""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import onnxruntime
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers import PreTrainedModel

from ..layers.inputs import TokenBatch

_RUNTIME_DOMAIN = "com.microsoft"
_BLOCK = 64  # weights and inputs get a scale for each run of this many columns
_INT8_PRODUCTS = 4  # MatMulNBits' accuracy level


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.weights: list[Any] = []

    def _name(self, value: str | Tensor) -> str:
        if isinstance(value, str):
            return value
        self.weights.append(numpy_helper.from_array(value.detach().numpy(), f"weight{len(self.weights)}"))
        return self.weights[-1].name

    def add(self, operator: str, *inputs: str | Tensor, **attributes: Any) -> str:
        output = f"value{len(self.nodes)}"
        node = helper.make_node(operator, list(map(self._name, inputs)), [output], domain=_RUNTIME_DOMAIN, **attributes)
        self.nodes.append(node)
        return output

    def linear(self, inputs: str, layer: nn.Linear) -> str:
        padded = nn.functional.pad(layer.weight.detach(), (0, -layer.in_features % _BLOCK))
        blocks = padded.unflatten(1, (-1, _BLOCK))  # (outputs, blocks, block)
        scales = blocks.abs().amax(dim=2, keepdim=True).clamp(min=1e-12) / 127
        rounded = (blocks / scales).round_().add_(128).to(torch.uint8)
        shape = {"K": layer.in_features, "N": layer.out_features, "bits": 8, "block_size": _BLOCK}
        operands = inputs, rounded, scales[..., 0], "", "", layer.bias
        return self.add("MatMulNBits", *operands, accuracy_level=_INT8_PRODUCTS, **shape)

    def residual(self, inputs: str, skipped: str, block: Any) -> str:
        norm = block.LayerNorm
        update = self.linear(inputs, block.dense)
        return self.add("SkipLayerNormalization", update, skipped, norm.weight, norm.bias, epsilon=norm.eps)


def _session(encoder: PreTrainedModel) -> onnxruntime.InferenceSession:
    graph, config, states = _Graph(), encoder.config, "embedded"
    for layer in encoder.encoder.layer:
        attention = layer.attention.self
        projections = [graph.linear(states, each) for each in (attention.query, attention.key, attention.value)]
        mixed = graph.add("MultiHeadAttention", *projections, num_heads=config.num_attention_heads)
        states = graph.residual(mixed, states, layer.attention.output)
        widened = graph.add("Gelu", graph.linear(states, layer.intermediate.dense))
        states = graph.residual(widened, states, layer.output)
    shape = [1, "length", config.hidden_size]
    inputs, outputs = ([helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)] for name in ("embedded", states))
    model = helper.make_model(
        helper.make_graph(graph.nodes, "encoder", inputs, outputs, graph.weights),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME_DOMAIN, 1)],
        ir_version=9,
    )
    options = onnxruntime.SessionOptions()
    # Texts share out the cores better than one text's products do, and a pool of the runtime's would hang a fork.
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # it would keep a plan for every length
    return onnxruntime.InferenceSession(model.SerializeToString(), options, providers=["CPUExecutionProvider"])


class OnnxEncoder:
    def __init__(self, encoder: PreTrainedModel) -> None:
        self.session = _session(encoder)

    def _run(self, embedded: np.ndarray) -> Tensor:
        """(length, hidden) -> the same"""
        return torch.from_numpy(self.session.run(None, {"embedded": embedded[None]})[0][0])

    def __call__(self, encoder: PreTrainedModel, tokens: TokenBatch) -> Tensor:
        """(batch, length, hidden)"""
        embedded = encoder.embeddings(tokens.input_ids, token_type_ids=tokens.segments)
        texts = [row[:length] for row, length in zip(embedded.numpy(), tokens.lengths, strict=True)]
        threads = min(torch.get_num_threads(), len(texts))
        if threads == 1:
            return pad_sequence(list(map(self._run, texts)), batch_first=True)
        with ThreadPoolExecutor(threads) as workers:
            return pad_sequence(list(workers.map(self._run, texts)), batch_first=True)
