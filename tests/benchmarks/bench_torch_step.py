#!/usr/bin/env python3
"""Times a training step of the forecaster against the same model in eager PyTorch, on the same GPU.

    bench_torch_step.py build/bin/bench_training_step

The arguments are the command that runs that program.
"""

import json
import math
import statistics
import subprocess
import sys
import time

import torch
from torch import Tensor, nn

CHANNELS, FEATURES, BRANCHES = 128, 64, (43, 43, 42)
LEAD_IN, UNROLLED, BATCH, ROWS = 8, 32, 32, 40_000


class Forecaster(nn.Module):
    """Written as a careful user would: only what depends on the state stays inside the loop over time."""

    def __init__(self) -> None:
        super().__init__()
        self.encoder = nn.Linear(FEATURES, CHANNELS)
        self.input = nn.Linear(CHANNELS, CHANNELS)
        self.recurrent = nn.Parameter(0.04 * torch.randn(CHANNELS, CHANNELS))
        self.log_tau = nn.Parameter(math.log(0.5) + math.log(32) * torch.rand(CHANNELS))
        self.first_state = nn.Parameter(torch.zeros(CHANNELS))
        self.readout = nn.Parameter(0.1 * torch.randn(CHANNELS, 1))
        self.readout_bias = nn.Parameter(torch.zeros(len(BRANCHES)))
        membership = torch.zeros(CHANNELS, len(BRANCHES))
        for branch, channels in enumerate(self.log_tau.argsort().split(BRANCHES)):
            membership[channels, branch] = 1
        self.register_buffer("membership", membership)

    def forward(self, features: Tensor, elapsed: Tensor) -> Tensor:
        driven = self.input(torch.tanh(self.encoder(features)))
        decays = torch.exp(-elapsed[..., None] / self.log_tau.exp().clamp_min(1e-6))
        state = self.first_state.expand(BATCH, CHANNELS)
        states = []
        for drive, decay in zip(driven.unbind(), decays.unbind()):
            state = torch.lerp(torch.tanh(torch.addmm(drive, state, self.recurrent)), state, decay)
            states.append(state)
        return torch.stack(states[LEAD_IN:]) @ (self.readout * self.membership) + self.readout_bias


def seconds_per_torch_step(device: str) -> float:
    model = Forecaster().to(device)
    optimiser = torch.optim.Adam(model.parameters(), lr=2e-3, betas=(0.9, 0.99), fused=True)
    values = torch.randn(ROWS, device=device)
    elapsed = torch.ones(ROWS, device=device)
    targets = torch.randn(ROWS, len(BRANCHES), device=device)
    lags = torch.arange(FEATURES, device=device)
    offsets = torch.arange(UNROLLED, device=device)[:, None]

    def seconds_for(steps: int) -> float:
        began = time.perf_counter()
        for _ in range(steps):
            rows = offsets + torch.randint(FEATURES, ROWS - UNROLLED, (BATCH,), device=device)
            features = (values[rows[..., None] - lags] - values[rows][..., None] * (lags > 0)).clamp(-8, 8)
            loss = nn.functional.huber_loss(model(features, elapsed[rows]), targets[rows[LEAD_IN:]])
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
        loss.item()  # Waits for the device.
        return (time.perf_counter() - began) / steps

    seconds_for(20)
    return statistics.median(seconds_for(20) for _ in range(7))


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    output = subprocess.run(sys.argv[1:], check=True, capture_output=True, text=True).stdout
    timings = [json.loads(line) for line in output.splitlines()]
    for timing in timings:
        print(f"Refrain, {timing['name']} {timing['instruction_set']}: {1e6 * timing['seconds_per_step']:.1f} us a step")
    device = "cpu" if timings[0]["device"] == "cpu" else "cuda"
    seconds = seconds_per_torch_step(device)
    print(f"PyTorch {torch.__version__}, eager, {device}: {1e6 * seconds:.1f} us a step")
    print(f"Refrain is {seconds / timings[0]['seconds_per_step']:.1f} times as fast")


if __name__ == "__main__":
    main()
