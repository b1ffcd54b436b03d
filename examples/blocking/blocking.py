"""Blocking in the Rescorla-Wagner rule. One seed is one animal, with its own attention to each cue."""

import csv
import json
import random
from pathlib import Path

params = json.loads(Path("params.json").read_text())
random.seed(params["seed"])
salience = {cue: random.uniform(0.5, 1) for cue in ("noise", "light")}


def learn(strength: dict[str, float], cues: list[str]) -> None:
    """One trial on which a shock follows the cues. They share one error of prediction."""
    before = dict(strength)
    for cue in cues:
        error = 1 - sum(before[other] for other in cues)
        strength[cue] += params["rate"] * salience[cue] * error


def write(name: str, header: list[str], rows: list[list[str | float]]) -> None:
    with open(f"outputs/{name}.csv", "w", newline="") as file:
        csv.writer(file).writerows([header, *rows])


rows: list[list[str | float]] = []
light = {}
for group, pretraining in (("blocking", params["pretraining"]), ("control", 0)):
    strength = {"noise": 0.0, "light": 0.0}
    for _ in range(pretraining):
        learn(strength, ["noise"])
    for trial in range(params["trials"] + 1):
        if trial > 0:
            learn(strength, ["noise", "light"])
        # Rounding keeps the last bits, which differ between machines, out of the golden set.
        rows += [[group, cue, trial, round(value, 6)] for cue, value in strength.items()]
    light[group] = strength["light"]

write("strengths", ["group", "cue", "trial", "strength"], rows)
test = [light["blocking"], light["control"], light["blocking"] / light["control"]]
write("test", ["blocking", "control", "ratio"], [[round(value, 6) for value in test]])
