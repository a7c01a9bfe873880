from dataclasses import replace

import pytest

from tests.rules.drawn import game_on
from tilefall_rules import BOTS, Bot, Game, parse_level, playtest
from tilefall_rules.playtest import wilson_interval

SET_BOARD = """
R R G R P O
B Y R O G Y
G G B Y O P
Y O G B P R
"""
ICY = parse_level('''
moves = 9
colors = 5
stars = [700, 1100]
board = """
. . .  .  . .
. . .  .  . .
. . .~ .~ . .
. . .  .  . .
. . .  .  . .
. . .  .  . .~~
"""
objectives = { ice = "all", red = 3 }
''')


@pytest.mark.parametrize("name", BOTS)
def test_a_bot_cannot_see_the_coming_refills_and_disturbs_nothing(name):
    games = [game_on(SET_BOARD, seed=str(seed)) for seed in range(20)]
    before = games[0].snapshot()

    choices = [Bot(name, "same").choose(game) for game in games]

    assert all(choice == choices[0] for choice in choices)
    assert [choices[0]["from"], choices[0]["to"]] in games[0].state()["swaps"]
    assert games[0].snapshot() == before


def test_the_casual_bot_often_misses_the_move_that_the_skilled_bot_always_finds():
    def finds_the_four(name):
        choices = [Bot(name, str(seed)).choose(game_on(SET_BOARD)) for seed in range(200)]
        return sum((c["from"], c["to"]) == ([2, 0], [2, 1]) for c in choices) / 200

    assert finds_the_four("random") < finds_the_four("casual") < 0.7
    assert finds_the_four("skilled") == 1


def test_a_playtest_counts_what_the_same_bot_does_through_the_public_game():
    wins, rescues, near_misses, stars = 0, 0, 0, []
    for run in range(200):
        game, bot = Game(ICY, f"seed/{run}"), Bot("casual", f"seed/{run}")
        while game.status == "playing":
            game.apply(bot.choose(game))
        if game.status == "won":
            wins += 1
            stars.append(game.state()["stars"])
            continue
        near_misses += game.summary()["objectives_left"] <= 0.1
        game.apply({"type": "continue"})
        while game.status == "playing":
            game.apply(bot.choose(game))
        rescues += game.status == "won"

    result = playtest(ICY, "casual", 200, "seed").as_json()

    assert 0 < wins < 200 and rescues > 0
    assert result["win_rate"] == result["win_rate_by_moves"]["9"] == wins / 200
    assert result["attempts_per_success"] == 200 / wins
    assert result["rescue_rate"] == rescues / (200 - wins)
    assert result["near_miss_rate"] == near_misses / (200 - wins)
    assert result["stars"] == {str(n): stars.count(n) / wins for n in (1, 2, 3)}


def test_the_rate_at_each_limit_is_what_that_limit_gives():
    by_moves = playtest(ICY, runs=200, horizon=20).win_rate_by_moves

    for limit in (4, 13, 20):
        assert playtest(replace(ICY, moves=limit), runs=200).win_rate == by_moves[limit]


def test_the_report_points_at_the_objective_and_the_cell_that_fail():
    result = playtest(ICY, runs=200).as_json()

    assert result["hardest_objective"] == "ice"
    assert result["uncleared"][5][5] > 0.9 > result["uncleared"][2][2] > 0
    assert result["uncleared"][0] == [0] * 6


def test_the_clock_stops_a_bot_at_its_pace():
    level = parse_level("moves = 99\nobjectives.red = 999\nrules.time_limit_seconds = 35")

    result = playtest(level, "casual", runs=10).as_json()

    assert Bot("casual", "").pace_ms == 3500
    assert (result["moves_played"], result["timeouts"], result["rescue_rate"]) == (100, 10, 0)
    assert result["attempts_per_success"] is None


def test_the_interval_is_wilsons():
    assert wilson_interval(50, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)
    assert wilson_interval(0, 10) == pytest.approx((0, 0.2775), abs=1e-4)
