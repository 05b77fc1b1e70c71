"""Writes the inputs: python3 gen.py FOLDER [COUNT].

An input is N and SIDE, and then N stops on a square map of that side.
An output is the numbers of the stops, from 0, in the order of a round trip.
"""
import pathlib
import random
import sys

folder = pathlib.Path(sys.argv[1])
folder.mkdir(parents=True, exist_ok=True)
for number in range(int(sys.argv[2]) if len(sys.argv) > 2 else 500):
    draw = random.Random(number).random  # the one method whose sequence Python keeps from version to version
    stops = 20 + int(draw() * 181)
    side = (1_000, 10_000, 100_000)[int(draw() * 3)]
    lines = [f"{stops} {side}"] + [f"{int(draw() * side)} {int(draw() * side)}" for _ in range(stops)]
    (folder / f"{number:04}.txt").write_text("\n".join(lines) + "\n")
