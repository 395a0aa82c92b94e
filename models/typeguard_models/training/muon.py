"""The Muon optimiser. PyTorch's own always works in bfloat16, which most processors emulate fifty times slower."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

_MOMENTUM = 0.95
_NEWTON_SCHULZ = 3.4445, -4.7750, 2.0315
_ITERATIONS = 5
_ADAMW_STEP_SIZE = 0.2
"""The root mean square of AdamW's steps, which these match so that one learning rate suits both."""


class Muon(torch.optim.Optimizer):
    """Steps along the momentum, with all its singular values brought near 1 (Jordan et al., 2024)."""

    def __init__(self, matrices: Sequence[Tensor], learning_rate: float, weight_decay: float) -> None:
        super().__init__(matrices, {"lr": learning_rate, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        (group,) = self.param_groups
        by_shape = defaultdict(list)  # On a GPU, a stack of small matrices takes no longer than one.
        for matrix in group["params"]:
            if matrix.grad is not None:
                by_shape[matrix.shape].append(matrix)
                if "momentum" not in self.state[matrix]:
                    self.state[matrix]["momentum"] = torch.zeros_like(matrix)
        for shape, matrices in by_shape.items():
            gradients = [matrix.grad for matrix in matrices]
            momenta = [self.state[matrix]["momentum"] for matrix in matrices]
            torch._foreach_lerp_(momenta, gradients, 1 - _MOMENTUM)
            directions = _orthogonalised(torch.stack(gradients).lerp(torch.stack(momenta), _MOMENTUM))
            size = group["lr"] * _ADAMW_STEP_SIZE * max(shape) ** 0.5
            torch._foreach_mul_(matrices, 1 - group["lr"] * group["weight_decay"])
            torch._foreach_sub_(matrices, directions.float().contiguous().unbind(), alpha=size)


def _orthogonalised(stack: Tensor) -> Tensor:
    """(matrices, rows, columns)"""
    if stack.shape[1] > stack.shape[2]:
        return _orthogonalised(stack.mT).mT
    linear, cubic, quintic = _NEWTON_SCHULZ
    stack = stack / (stack.square().sum((1, 2), keepdim=True).sqrt() + 1e-7)
    stack = stack.bfloat16() if stack.is_cuda else stack
    for _ in range(_ITERATIONS):
        gram = torch.bmm(stack, stack.mT)
        stack = torch.baddbmm(stack, torch.baddbmm(gram, gram, gram, beta=cubic, alpha=quintic), stack, beta=linear)
    return stack
