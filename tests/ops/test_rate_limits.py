import socket
import uuid

import pytest
import redis

from tilefall.sandbox import free_port
from tilefall_kit import metrics
from tilefall_kit.access.rate_limits import RateLimits
from tilefall_kit.settings import Settings, SetupError


@pytest.fixture
def limited(world, make_world):
    if world.settings.broker_url:
        with redis.Redis.from_url(world.settings.broker_url) as counts:
            for key in counts.scan_iter("LIMITS*"):
                counts.delete(key)
    return make_world


def sign_in(world, forwarded_for=""):
    body, headers = {"device_secret": uuid.uuid4().hex}, {"X-Forwarded-For": forwarded_for}
    return world.anyone.post("/progress/v1/sign-in", body, headers=headers)


def test_sign_in_is_limited_by_address_whatever_the_client_says_its_own_is(limited):
    world = limited(rate_sign_in="2/hour")
    answers = [sign_in(world, f"203.0.113.{number}") for number in range(3)]
    assert [answer.status for answer in answers] == [200, 200, 429]
    assert answers[2].json["code"] == "rate_limited"
    assert 3000 < int(answers[2].headers["retry-after"]) <= 3600


def test_behind_a_trusted_proxy_each_client_has_its_own_count(limited):
    world = limited(rate_sign_in="1/hour", trusted_proxies="127.0.0.0/8")
    said = ("203.0.113.1", "203.0.113.2", "198.51.100.9, 203.0.113.1")
    assert [sign_in(world, each).status for each in said] == [200, 200, 429]


def test_transfer_codes_can_be_neither_minted_nor_tried_without_end(limited):
    world = limited(rate_transfer="2/hour")
    player = world.player()
    assert [player.post("/progress/v1/transfer-codes").status for _ in range(3)] == [201, 201, 429]
    wrong = {"code": "AAAA-AAAA-AAAA", "device_secret": "d" * 32}
    tries = [world.anyone.post("/progress/v1/transfers", wrong).status for _ in range(3)]
    assert tries == [404, 404, 429]


def test_events_are_limited_for_each_player(limited):
    world = limited(rate_events="1/hour")
    ann, bob = world.player(), world.player()
    batch = {"events": [{"id": "e1", "name": "screen_viewed", "at": world.clock.now}]}
    sent = [player.post("/analytics/v1/events", batch).status for player in (ann, ann, bob)]
    assert sent == [202, 429, 202]


def test_replicas_share_their_counts_through_redis(limited, redis_server):
    replicas = [limited(rate_sign_in="1/day", broker_url=redis_server.url) for _ in range(2)]
    with redis.Redis.from_url(redis_server.url) as counts:
        for key in counts.scan_iter("LIMITS*"):
            counts.delete(key)
    assert [sign_in(replica).status for replica in replicas] == [200, 429]


@pytest.mark.parametrize("fault", ["refuses", "hangs"])
def test_requests_go_through_and_are_counted_when_redis_is_down(fault):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        port = silent.getsockname()[1] if fault == "hangs" else free_port()
        env = {"TILEFALL_BROKER_URL": f"redis://127.0.0.1:{port}", "TILEFALL_RATE_SIGN_IN": "1/day"}
        limits, before = RateLimits(Settings.from_env(env)), metrics.LIMITS_SKIPPED._value.get()
        for _ in range(5):
            limits.count("sign_in", "203.0.113.1")
    assert metrics.LIMITS_SKIPPED._value.get() == before + 5


@pytest.mark.parametrize(
    ("peer", "forwarded_for", "client"),
    [
        ("203.0.113.1", "198.51.100.9", "203.0.113.1"),
        ("10.0.0.1", "", "10.0.0.1"),
        ("10.0.0.1", "198.51.100.9, 203.0.113.1, 10.0.0.2", "203.0.113.1"),
        ("::ffff:10.0.0.1", "203.0.113.1", "203.0.113.1"),
        ("10.0.0.1", "2001:db8:0:1:aaaa::1", "2001:db8:0:1::/64"),
    ],
)
def test_the_client_is_the_nearest_hop_that_is_not_ours(peer, forwarded_for, client):
    limits = RateLimits(Settings(trusted_proxies=("10.0.0.0/8",)))
    assert limits.client_address(peer, forwarded_for) == client


@pytest.mark.parametrize(
    "env",
    [
        {"TILEFALL_RATE_EVENTS": "lots"},
        {"TILEFALL_RATE_SIGN_IN": "0/minute"},
        {"TILEFALL_RATE_SIGN_IN": "5/second,100/hour"},
        {"TILEFALL_TRUSTED_PROXIES": "nginx"},
    ],
)
def test_a_bad_setting_is_named(env):
    with pytest.raises(SetupError, match=next(iter(env))):
        RateLimits(Settings.from_env(env))
