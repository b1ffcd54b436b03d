"""Measures the wave that a target evokes as ERP studies do: its peak, and its fractional-area latency."""

import json
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

fraction = json.loads(Path("params.json").read_text())["fraction"]
waves = pd.read_feather("inputs/waves.arrow")


def measure(wave):
    """Latencies are in steps from the target's onset; its first step ends at 1."""
    values = wave.sort_values("step")["value"].to_numpy(dtype=float)
    area = np.concatenate([[0], values.cumsum()])
    return {
        "amplitude": values.max(),
        "peak_latency": values.argmax() + 1,
        "area_latency": np.interp(fraction * area[-1], area, np.arange(len(area))),
    }


key = ["seed", "network", "type", "condition"]
targets = waves[waves["showing"] == "target"].groupby(key, observed=True)
peaks = pd.DataFrame([dict(zip(key, labels)) | measure(wave) for labels, wave in targets])
peaks.to_feather("outputs/peaks.arrow")

networks = peaks.groupby("network")
figure, axes = plt.subplots(1, len(networks), sharey=True, squeeze=False, figsize=(8, 3.5), layout="constrained")
for axis, (network, rows) in zip(axes[0], networks):
    means = rows.pivot_table(index="type", columns="condition", values="area_latency")
    means.plot.bar(ax=axis, title=network, rot=0, xlabel="", ylabel=f"{fraction:.0%} area latency (steps)", legend=False)
figure.legend(*axes[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
figure.savefig("figures/latency.png", dpi=120)
