from datetime import timedelta

import jwt
import pytest

from tests.harness.actors import Actor
from tests.harness.world import START
from tilefall_kit.access.tokens import Claims, Tokens

ATTEMPTS = "/engine/v1/attempts"


@pytest.mark.parametrize(
    ("body", "refusal"),
    [
        (b"", "400 unreadable_body"),
        (b'{"level": 1', "400 unreadable_body"),
        (b"\xff\xfe", "400 unreadable_body"),
        (b'{"level": NaN}', "400 unreadable_body"),
        (b'{"level": 1e999}', "400 unreadable_body"),
        (b'{"level": "\\ud800"}', "400 unreadable_body"),
        (b"[" * 30_000 + b"]" * 30_000, "400 unreadable_body"),
        (b'{"level":' + b"[" * 40 + b"]" * 40 + b"}", "400 unreadable_body"),
        (b" " * 65_537, "413 body_too_large"),
        (b"[]", "422 invalid_request"),
        (b"null", "422 invalid_request"),
        (b'{"level": true}', "422 invalid_request"),
        (b'{"level": 1.5}', "422 invalid_request"),
        (b'{"level": "1"}', "422 invalid_request"),
        (b'{"level": 99999999999999999999999999}', "422 invalid_request"),
        (b'{"level": 1, "\\u0000": 1}', "422 invalid_request"),
        (b'{"level": 1, "_schema": 1}', "422 invalid_request"),
    ],
    ids=lambda value: repr(value[:24]),
)
def test_a_bad_body_is_refused_and_changes_nothing(world, body, refusal):
    player = world.player()
    assert player.post(ATTEMPTS, body, key="k").refusal == refusal
    assert player.post(ATTEMPTS, b'\xef\xbb\xbf{"level": 1.0}', key="k").status == 201


def test_a_misspelt_field_is_pointed_at_with_the_nearest_right_one(sqlite_world):
    errors = sqlite_world.player().post(ATTEMPTS, {"levle": 1}).json["errors"]
    assert {"pointer": "/levle", "detail": "Unknown key. Did you mean level?"} in errors


@pytest.mark.parametrize("id", ["%00", "x" * 5000, "%ff", "'%20OR%201=1"], ids=lambda id: id[:12])
def test_a_strange_id_names_nothing(world, id):
    assert world.player().get(f"{ATTEMPTS}/{id}").refusal == "404 not_found"


@pytest.mark.parametrize(
    "query", [{"limit": 0}, {"cursor": "x"}, {"player_id": "a\0"}, {"cursor": 2**64}]
)
def test_a_bad_query_is_refused(world, query):
    assert world.staff().get("/engine/v1/staff/attempts", **query).refusal == "422 invalid_request"


def test_unknown_routes_and_methods_are_problems_too(sqlite_world):
    anyone = sqlite_world.anyone
    assert anyone.get("/nowhere").refusal == anyone.get("/engine/v9").refusal == "404 no_route"
    refused = anyone.delete("/engine/healthz")
    assert (refused.status, refused.headers["allow"]) == (405, "GET, HEAD, OPTIONS")


def forgeries(world, player):
    payload = jwt.decode(player.token, options={"verify_signature": False})
    header = {"kid": jwt.get_unverified_header(player.token)["kid"]}
    yield from ("", "x", "a.b.c", "é", "a" * 100_000, player.token[:-4] + "AAAA")
    yield jwt.encode(payload, None, "none", headers=header)
    yield jwt.encode(payload, "k" * 32, "HS256", headers=header)
    yield jwt.encode(payload, world.settings.service_secrets[0], "HS256", headers=header)
    yield world.settings.service_secrets[0]
    yield world.staff().token


def test_only_a_real_players_token_is_one(sqlite_world):
    for token in forgeries(sqlite_world, sqlite_world.player()):
        assert Actor(sqlite_world, token).get("/economy/v1/wallet").refusal == "401 invalid_token"


def test_a_token_expires_after_an_hour_of_real_time(sqlite_world):
    player = sqlite_world.player(clock=START + timedelta(days=9))
    sqlite_world.clock.advance(minutes=59)
    assert player.get("/economy/v1/wallet").status == 200
    sqlite_world.clock.advance(minutes=1)
    assert player.get("/economy/v1/wallet").refusal == "401 token_expired"


def test_a_token_with_a_clock_is_good_only_in_the_sandbox(world, make_world):
    token, _ = Tokens(world.settings.token_keys, True).issue(
        Claims("p", clock_offset=timedelta(0)), START
    )
    assert Actor(world, token).get("/engine/v1/levels").status == 200
    assert Actor(make_world(sandbox="0"), token).get("/engine/v1/levels").status == 401


def test_internal_routes_are_off_the_public_port_and_need_the_credential(sqlite_world):
    world, path = sqlite_world, "/internal/engine/ready"
    secret = world.settings.service_secrets[0]
    for spelling in (path, f"/{path}", f"/engine/..{path}", "/%69nternal/engine/ready"):
        assert Actor(world, secret).post(spelling).status == 404
    for token, status in ((secret, 200), (world.player().token, 401), (world.staff().token, 401)):
        assert world.host.peers.request("engine", "POST", path, token).status == status
