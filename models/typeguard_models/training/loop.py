"""The training loop that every encoder shares."""

import math
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from typeguard_daemon.errors import TypeGuardError
from typeguard_models.training.muon import Muon

_WARM_UP_SHARE = 0.05
_REPORT_EVERY_S = 15
_MAX_GRADIENT_NORM = 5.0
_MUON_FACTOR = 2  # On both the learning rate and the weight decay.

_Stateful = nn.Module | torch.optim.Optimizer


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def has_fast_bfloat16() -> bool:
    """Without hardware support, bfloat16 is emulated and many times slower than float32."""
    if torch.cuda.is_available():
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu._is_avx512_bf16_supported())


def optimise(
    module: nn.Module,
    loss: Callable[[int], Tensor],
    steps: int,
    checkpoint: Path,
    *,
    learning_rate: float = 2e-3,
    weight_decay: float = 0.05,
    bfloat16: bool = False,
    muon: Sequence[Tensor] = (),
    label: str = "training",
) -> None:
    """Minimises `loss(step)` with AdamW, carrying on from `checkpoint` if it exists.

    `module` holds everything that learns, and is on `best_device()` during the calls to `loss`; it is left on the CPU
    in eval mode. A resumed run equals an unbroken one if `loss` seeds its batch with the step. `bfloat16` applies only
    where the hardware has it. The matrices in `muon` learn by Muon instead.
    """
    device = best_device()
    module.to(device).train()
    learning = [parameter for parameter in module.parameters() if parameter.requires_grad]
    rest = [parameter for parameter in learning if all(parameter is not matrix for matrix in muon)]
    groups = [
        {"params": [parameter for parameter in rest if parameter.ndim > 1], "weight_decay": weight_decay},
        {"params": [parameter for parameter in rest if parameter.ndim <= 1], "weight_decay": 0.0},
    ]
    optimisers: dict[str, torch.optim.Optimizer] = {
        "optimiser": torch.optim.AdamW(groups, learning_rate, betas=(0.9, 0.98), fused=True)
    }
    if muon:
        optimisers["muon"] = Muon(muon, _MUON_FACTOR * learning_rate, _MUON_FACTOR * weight_decay)
    parts: Mapping[str, _Stateful] = {"module": module, **optimisers}
    done = _resume(checkpoint, parts) if checkpoint.exists() else 0
    if done:
        print(f"{label}: resuming after step {done}", file=sys.stderr)
    autocast = torch.autocast(device.type, torch.bfloat16, enabled=bfloat16 and has_fast_bfloat16())
    recent: list[Tensor] = []  # They stay on the device: reading one would make each step wait for the GPU.
    reported_s = time.monotonic()
    for step in range(done, steps):
        torch.manual_seed(step)  # Dropout then repeats after a resume.
        with autocast:
            value = loss(step)
        recent.append(value.detach())
        module.zero_grad()
        torch.autograd.backward(value)
        nn.utils.clip_grad_norm_(learning, _MAX_GRADIENT_NORM)
        for optimiser in optimisers.values():
            for group in optimiser.param_groups:
                group["lr"] = optimiser.defaults["lr"] * _rate_share((step + 0.5) / steps)
            optimiser.step()
        now_s = time.monotonic()
        if step + 1 == steps or now_s - reported_s > _REPORT_EVERY_S:
            mean = _finite_mean(recent, step + 1)
            _save(checkpoint, parts, step + 1)
            left_min = (now_s - reported_s) / len(recent) * (steps - step - 1) / 60
            print(f"{label}: step {step + 1}/{steps}, loss {mean:.4f}, {left_min:.1f} min left", file=sys.stderr)
            recent, reported_s = [], time.monotonic()
    module.cpu().eval()


def _rate_share(progress: float) -> float:
    """A linear warm-up, then a linear decay to zero."""
    return min(progress / _WARM_UP_SHARE, (1 - progress) / (1 - _WARM_UP_SHARE))


def _finite_mean(losses: Sequence[Tensor], done: int) -> float:
    mean = torch.stack(list(losses)).float().mean().item()
    if not math.isfinite(mean):
        raise TypeGuardError(
            f"Training diverged by step {done}", "Check the recordings for wild values", code="training_diverged"
        )
    return mean


def _save(checkpoint: Path, parts: Mapping[str, _Stateful], done: int) -> None:
    checkpoint.parent.mkdir(parents=True, exist_ok=True)
    partial = checkpoint.with_name(checkpoint.name + ".partial")
    torch.save({name: part.state_dict() for name, part in parts.items()} | {"done": done}, partial)
    partial.replace(checkpoint)


def _resume(checkpoint: Path, parts: Mapping[str, _Stateful]) -> int:
    try:
        saved = torch.load(checkpoint, map_location="cpu", weights_only=True)
        for name, part in parts.items():
            part.load_state_dict(saved[name])
        return int(saved["done"])
    except Exception as error:  # torch.load documents no exception types, and raises at least six.
        raise TypeGuardError(
            f"{checkpoint.name} is damaged or belongs to another training run",
            "Delete it, or choose another folder",
            code="bad_output",
        ) from error
