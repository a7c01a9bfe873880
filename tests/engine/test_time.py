from datetime import timedelta

from tests.harness.levels import IDLE_SWAP, LEVEL, WINNING_SWAPS
from tests.harness.world import START

TIMED = LEVEL + "time_limit_seconds = 60\n"


def timed_attempt(world):
    world.publish({"levels/001.toml": TIMED})
    player = world.player()
    attempt = player.start()
    assert attempt["deadline"] is None
    world.clock.advance(minutes=5)
    return player, player.swap(attempt, IDLE_SWAP).ok["attempt"]


def test_the_clock_starts_at_the_first_action_and_a_late_move_loses(world):
    player, attempt = timed_attempt(world)
    assert attempt["deadline"] == "2026-03-02T10:06:00Z"
    world.clock.advance(seconds=60)
    late = player.swap(attempt, WINNING_SWAPS[1]).ok
    assert (late["attempt"]["status"], late["steps"]) == ("lost", [{"type": "time_up"}])
    assert player.me()["lives"]["count"] == 4


def test_a_late_booster_costs_nothing(world):
    player, attempt = timed_attempt(world)
    player.post("/economy/v1/orders", {"offer": "shuffle"})
    wallet = player.wallet()
    world.clock.advance(seconds=61)
    assert player.act(attempt, "booster", booster="shuffle").ok["attempt"]["status"] == "lost"
    assert player.wallet() == wallet


def test_reading_an_attempt_after_its_deadline_ends_it(world):
    player, attempt = timed_attempt(world)
    world.clock.advance(seconds=61)
    assert player.get(f"/engine/v1/attempts/{attempt['id']}").ok["attempt"]["status"] == "lost"
    assert world.events("level_ended")[0]["timed_out"]


def test_the_sweep_quits_an_attempt_left_untouched_for_24_hours(world):
    player = world.player()
    attempt = player.start()
    world.clock.advance(minutes=30)
    player.swap(attempt, IDLE_SWAP)
    world.clock.advance(hours=23, minutes=59)
    world.run_job("engine", "end_abandoned")
    assert not world.events("level_ended")

    world.clock.advance(minutes=11)
    world.run_job("engine", "end_abandoned")
    [ended] = world.events("level_ended")
    assert (ended["outcome"], ended["abandoned"]) == ("lost", True)
    player.sign_in()
    lives = player.me()["lives"]
    assert (lives["count"], lives["next_at"]) == (4, "2026-03-03T11:00:00Z")


def test_a_player_who_skips_a_day_finds_the_attempt_quit(world):
    player = world.player()
    attempt = player.swap(player.start(), IDLE_SWAP).ok["attempt"]
    player.sign_in(clock=START + timedelta(hours=24))
    refused = player.swap(attempt, WINNING_SWAPS[1])
    assert (refused.refusal, refused.json["attempt"]["status"]) == ("409 stale_seq", "lost")
    assert player.start()["status"] == "playing"


def test_the_sweep_follows_real_time_not_the_players_clock(world):
    player = world.player(clock=START - timedelta(days=30))
    attempt = player.start()
    world.run_job("engine", "end_abandoned")
    assert player.get("/engine/v1/attempts/current").ok["attempt"] == attempt
