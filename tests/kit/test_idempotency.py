import pytest

from tests.harness.world import together

ATTEMPTS = "/engine/v1/attempts"


@pytest.mark.parametrize("key", [None, "", '""', "k" * 256, "clé", "a\0"])
def test_a_key_must_be_given(sqlite_world, key):
    refused = sqlite_world.player().post(ATTEMPTS, {"level": 1}, key=key)
    assert refused.refusal == "400 idempotency_key_required"


def test_a_repeat_gets_the_first_answer_quoted_or_not(world):
    player = world.player()
    first = player.post(ATTEMPTS, {"level": 1}, key="k")
    player.act(first.json["attempt"], "quit")
    again = player.post(ATTEMPTS, b'{ "level": 1.0 }', key='"k"')
    assert (again.status, again.body) == (201, first.body)


def test_a_key_belongs_to_its_caller_and_its_body(world):
    player = world.player()
    first = player.post(ATTEMPTS, {"level": 1}, key="k").ok
    assert world.player().post(ATTEMPTS, {"level": 1}, key="k").ok != first
    assert player.post(ATTEMPTS, {"level": 2}, key="k").refusal == "422 idempotency_key_reused"


def test_a_refusal_is_repeated_but_an_outage_is_not(world):
    player = world.player()
    assert player.post(ATTEMPTS, {"level": 2}, key="early").refusal == "409 level_locked"
    player.win()
    assert player.post(ATTEMPTS, {"level": 2}, key="early").refusal == "409 level_locked"
    with world.down("progress"):
        outage = player.post(ATTEMPTS, {"level": 2}, key="later")
    assert (outage.status, outage.headers["retry-after"]) == (503, "1")
    assert player.post(ATTEMPTS, {"level": 2}, key="later").status == 201


def test_fifty_copies_at_once_all_get_the_one_answer(world):
    player = world.player()
    answers = together(50, lambda _: player.post(ATTEMPTS, {"level": 1}, key="k"))
    assert {(answer.status, answer.body) for answer in answers} == {(201, answers[0].body)}
    assert len(world.events("level_started")) == 1


def test_a_key_is_kept_for_fourteen_days(world):
    player = world.player()
    player.post(ATTEMPTS, {"level": 2}, key="k")
    for wait, status in (({"days": 14}, 422), ({"seconds": 1}, 201)):
        world.clock.advance(**wait)
        world.run_job("engine", "prune")
        player.sign_in()
        assert player.post(ATTEMPTS, {"level": 1}, key="k").status == status
