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
        operands = inputs, rounded, scales[..., 0], "", "", "" if layer.bias is None else layer.bias
        return self.add("MatMulNBits", *operands, accuracy_level=_INT8_PRODUCTS, **shape)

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


class OnnxLinear(nn.Module):
    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        graph = _Graph()
        self.session = graph.session(graph.linear(_INPUT, layer))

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
