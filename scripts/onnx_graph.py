"""Builds an ONNX graph node by node, for the scripts that convert models."""

from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

Shape = list[int | str]


class Graph:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def node(self, operator: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        """Adds a node on named results and on constants, and returns the name of its own result."""
        names = [self.constant(value) if isinstance(value, np.ndarray) else value for value in inputs]
        result = f"node{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [result], **attributes))
        return result

    def constant(self, value: np.ndarray) -> str:
        self.constants.append(numpy_helper.from_array(value, f"constant{len(self.constants)}"))
        return str(self.constants[-1].name)

    def finish(
        self, source: str, source_shape: Shape, result: str, result_shape: Shape, opset: int
    ) -> onnx.ModelProto:
        inputs = [helper.make_tensor_value_info(source, TensorProto.FLOAT, source_shape)]
        outputs = [helper.make_tensor_value_info(result, TensorProto.FLOAT, result_shape)]
        graph = helper.make_graph(self.nodes, "network", inputs, outputs, self.constants)
        return helper.make_model(graph, ir_version=9, opset_imports=[helper.make_opsetid("", opset)])
