"""Reads the layers of a network that dlib has serialised, from the input onwards."""

import io
import math
import re
from dataclasses import dataclass

import numpy as np

from typeguard_daemon.arrays import Array

_LAYER_NAME = re.compile(rb"\x01(\x05con_4|\x07affine_|\x04fc_2)")


@dataclass(frozen=True)
class Convolution:
    kernel: Array
    """(out, in, height, width)"""
    bias: Array
    stride: int
    padding: int


def _integer(stream: io.BytesIO) -> int:
    """dlib writes one byte for an integer's length, and then the integer. No integer that is read here is negative."""
    return int.from_bytes(stream.read(stream.read(1)[0]), "little")


def _tensor(stream: io.BytesIO) -> Array:
    _version, *shape = (_integer(stream) for _ in range(5))
    return np.frombuffer(stream.read(4 * math.prod(shape)), "<f4")


def read_layers(data: bytes) -> tuple[list[Convolution], Array]:
    """The convolutions, each with the scaling that follows it folded in, and the (in, out) matrix of the last layer."""
    stream, convolutions = io.BytesIO(data), []
    while name := _LAYER_NAME.search(data, stream.tell()):
        stream.seek(name.end())
        if name[1].endswith(b"con_4"):
            values = _tensor(stream)
            filters, height, width, stride, _, padding = (_integer(stream) for _ in range(6))
            kernel, bias = values[:-filters].reshape(filters, -1, height, width), values[-filters:]
        elif name[1].endswith(b"affine_"):
            scale, shift = _tensor(stream).reshape(2, -1)
            convolutions.append(Convolution(kernel * scale[:, None, None, None], bias * scale + shift, stride, padding))
        else:
            outputs, inputs = _integer(stream), _integer(stream)
            return convolutions, _tensor(stream).reshape(inputs, outputs)
    raise ValueError("This is not dlib's face recogniser: it has no fully connected layer")
