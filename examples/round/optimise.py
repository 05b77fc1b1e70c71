"""Searches for the best T through pzl's JSON. An optimiser such as Optuna would call score() in the same way."""
import json
import math
import subprocess


def score(temperature):
    command = ["pzl", "run", "round", "--engine", "solve", "--cases", "1-100", "--reuse", "--format", "json",
               "--param", f"T={temperature:.3g}", "--param", "NEAR=8"]
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True)
    if done.returncode > 1:  # 1 means only that a case failed
        raise SystemExit(done.returncode)
    [run] = json.loads(done.stdout)
    return math.inf if run["failed"] else run["geometric_mean"]


best, step = 0.1, 4.0
lowest = score(best)
for _ in range(3):
    lowest, best = min((lowest, best), *((score(t), t) for t in (best / step, best * step)))
    step = math.sqrt(step)
print(f"T={best:.3g} gives {lowest:.0f}")
