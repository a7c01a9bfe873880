"""Random legal play in tile-match-gym. Run by rules_speed.py, in the gym's own environment.

Arguments: width, height, moves an attempt, CPU seconds to spend. Prints moves per CPU second.
"""

import random
import sys
import time

from tile_match_gym.tile_match_env import TileMatchEnv

COLORS = 6


def play_attempt(env: TileMatchEnv, chooser: random.Random) -> int:
    _, info = env.reset()
    moves, done = 0, False
    while not done:
        _, _, done, _, info = env.step(chooser.choice(info["effective_actions"]))
        moves += 1
    return moves


def main() -> None:
    width, height, limit, seconds = map(int, sys.argv[1:])
    specials = (["cookie"], ["vertical_laser", "horizontal_laser", "bomb"])
    env = TileMatchEnv(height, width, COLORS, limit, *specials, seed=1)
    chooser = random.Random(1)
    for _ in range(10):  # numba compiles each function on its first call
        play_attempt(env, chooser)
    moves, start = 0, time.process_time()
    while time.process_time() - start < seconds:
        moves += play_attempt(env, chooser)
    print(moves / (time.process_time() - start))


if __name__ == "__main__":
    main()
