"""The one training loop: AdamW over a fixed plan of steps, which can be stopped and resumed."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor
from tqdm import tqdm

from indexing.errors import InputError

_WARM_UP = 0.04
_SAVE_SECONDS = 120
_MOMENTS = ("step", "exp_avg", "exp_avg_sq")


@dataclass(frozen=True)
class Group:
    """Parameters that share a peak learning rate and a weight decay. Names are unique across groups."""

    parameters: Mapping[str, Tensor]
    rate: float
    decay: float = 0.05


@dataclass(frozen=True)
class Checkpoint:
    """The file that a run resumes from. `stamp` identifies the run's data and settings."""

    file: Path
    stamp: str = ""


def rate_share(step: int, steps: int) -> float:
    """The share of the peak rate at a step counted from 0: a short warm-up, then linear decay."""
    done = (step + 1) / (steps + 1)
    return min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))


def train(
    groups: Sequence[Group],
    steps: int,
    loss: Callable[[int], Tensor],
    *,
    checkpoint: Checkpoint | None = None,
    report: Callable[[], str] | None = None,
    reports: int = 1,
    label: str = "Training",
    seed: int = 0,
) -> None:
    """Minimise `loss(step)` for each step in turn, showing the time left on standard error.

    `report` is called `reports` times without gradients, last at the end, and its text is printed. Random
    numbers depend only on the seed and the step, so a resumed run ends exactly as an unbroken one does.
    """
    named = {name: parameter for group in groups for name, parameter in group.parameters.items()}
    optimiser = torch.optim.AdamW(
        [{"params": list(g.parameters.values()), "weight_decay": g.decay} for g in groups],
        betas=(0.9, 0.98),
        fused=True,
    )
    first = _resume(checkpoint, named, optimiser) if checkpoint and checkpoint.file.exists() else 0
    stops = {steps * (n + 1) // reports for n in range(reports)}
    losses, saved = [], time.monotonic()
    bar = tqdm(desc=label, total=steps, initial=first, unit="step", mininterval=5, smoothing=0.02)
    with bar, torch.random.fork_rng():
        for step in range(first, steps):
            torch.manual_seed(seed * 1_000_003 + step)
            for group, options in zip(groups, optimiser.param_groups, strict=True):
                options["lr"] = group.rate * rate_share(step, steps)
            value = loss(step)
            value.backward()
            torch.nn.utils.clip_grad_norm_(named.values(), 1.0)
            optimiser.step()
            optimiser.zero_grad()
            losses.append(value.detach())
            bar.update()
            if checkpoint and (step + 1 in stops or time.monotonic() - saved > _SAVE_SECONDS):
                _save(checkpoint, step + 1, named, optimiser)
                saved = time.monotonic()
            if report and step + 1 in stops:
                with torch.no_grad():
                    line = f"step {step + 1}, training loss {sum(losses) / len(losses):.3f}: {report()}"
                bar.write(line, file=bar.fp)
                losses = []


def _save(
    checkpoint: Checkpoint, done: int, named: Mapping[str, Tensor], optimiser: torch.optim.Optimizer
) -> None:
    tensors = {name: parameter.detach() for name, parameter in named.items()}
    for name, parameter in named.items():
        tensors |= {f"{name}/{part}": value for part, value in optimiser.state[parameter].items()}
    partial = checkpoint.file.with_name(checkpoint.file.name + ".partial")
    tensors = {name: tensor.contiguous() for name, tensor in tensors.items()}
    partial.write_bytes(save(tensors, {"stamp": checkpoint.stamp, "done": str(done)}))
    partial.replace(checkpoint.file)


@torch.no_grad()
def _resume(checkpoint: Checkpoint, named: Mapping[str, Tensor], optimiser: torch.optim.Optimizer) -> int:
    """Restore the parameters and the optimiser, and return the number of steps already done."""
    advice = "delete it to start afresh"
    try:
        with safe_open(checkpoint.file, "pt") as source:
            notes, stored = source.metadata() or {}, set(source.keys())
            if notes.get("stamp") != checkpoint.stamp:
                raise InputError(f"{checkpoint.file} is from a run with other data or settings: {advice}")
            for name, parameter in named.items():
                parameter.copy_(source.get_tensor(name))
                if f"{name}/step" in stored:
                    optimiser.state[parameter] = {
                        part: source.get_tensor(f"{name}/{part}").to(parameter.device, copy=True)
                        for part in _MOMENTS
                    }
    except SafetensorError as error:
        raise InputError(f"{checkpoint.file} is damaged ({error}): {advice}") from error
    return int(notes["done"])
