from urllib.parse import quote, quote_plus

import pytest

from tests.economy.steps import (
    assert_audit_is_clean,
    counted,
    later,
    lives,
    lose_lives,
    one_storage,
    publish,
    ticket,
    watch,
)
from tests.harness.actors import Actor
from tests.harness.world import together
from tilefall_economy.ads.sandbox_network import signed_callback


def left_today(player):
    return player.get("/economy/v1/ads").ok["placements"]["life"]["left_today"]


def continues(player):
    return player.wallet()["ad_continue"]


@pytest.fixture
def player(world):
    return world.player()


@pytest.fixture
def issued(player):
    return ticket(player, "continue").ok["ticket"]


def test_a_watched_ad_gives_a_life_once(world):
    player = lose_lives(world.player(), 2)
    first = ticket(player)
    assert (first.ok["status"], lives(player)) == ("open", 3)
    assert [watch(player, first), watch(player, first)] == ["rewarded", "rewarded"]
    assert (lives(player), left_today(player)) == (4, 2)
    assert world.events("ad_rewarded") == [{"placement": "life"}]
    assert_audit_is_clean(world)


def test_fifty_copies_of_a_callback_give_one_life(world, admob):
    player = lose_lives(world.player(), 2)
    admob.send(admob.callback("to fetch the keys"))
    callback = admob.callback(ticket(player).ok["ticket"])
    answers = together(50, lambda _: admob.send(callback))
    assert sorted(answer.ok["outcome"] for answer in answers) == ["repeat"] * 49 + ["rewarded"]
    assert_audit_is_clean(world)
    assert lives(player) == 4


def test_the_fourth_ad_of_a_day_gives_nothing_however_hard_it_is_raced_for(world):
    player = lose_lives(world.player(), 5)

    def try_for_a_life(_):
        issued = ticket(player)
        return issued.status == 200 and watch(player, issued)

    for _ in range(4):
        together(12, try_for_a_life)
    world.drain()
    assert (lives(player), left_today(player)) == (3, 0)
    assert ticket(player).refusal == "409 ad_cap_reached"


def test_asking_again_returns_the_open_ticket(player):
    assert len({answer.body for answer in together(20, lambda _: ticket(player, "continue"))}) == 1


@one_storage
def test_a_ticket_that_is_handed_back_lasts_through_the_ad(world, player, issued):
    later(world, minutes=29, seconds=59)
    again = ticket(player, "continue")
    later(world, minutes=1)
    assert (again.ok["ticket"], watch(player, again)) == (issued, "rewarded")


def test_an_expired_ticket_pays_nothing_and_uses_none_of_the_cap(world):
    player = lose_lives(world.player(), 3)
    first = ticket(player)
    later(world, minutes=30)
    before = lives(player)
    assert (watch(player, first), lives(player), left_today(player)) == ("expired", before, 3)
    assert ticket(player).ok["ticket"] != first.ok["ticket"]


def test_a_ticket_counts_against_the_day_it_was_issued(world):
    player = lose_lives(world.player(clock="2026-03-02T23:59:00Z"), 2)
    late = ticket(player)
    later(world, minutes=2)
    assert (watch(player, late), left_today(player)) == ("rewarded", 3)


def test_a_clock_that_goes_back_finds_no_fresh_cap_and_revives_no_ticket(world):
    publish(world, {"ads.continue": {"daily_cap": 1, "grants": {"coins": 5}}})
    player = world.player(clock="2026-03-02T12:00:00Z")
    old = ticket(player, "continue")
    player.sign_in(clock="2026-03-02T13:00:00Z")
    assert watch(player, ticket(player, "continue")) == "rewarded"
    player.sign_in(clock="2026-03-01T12:00:00Z")
    assert watch(player, old) == "expired"
    assert ticket(player, "continue").refusal == "409 ad_cap_reached"


@pytest.mark.parametrize("clock", ["2020-01-01T00:00:00Z", "2030-01-01T00:00:00Z"])
@pytest.mark.parametrize(("minutes", "outcome"), [(29, "rewarded"), (30, "expired")])
@one_storage
def test_a_callback_has_no_token_so_it_follows_the_tickets_clock(
    world, admob, clock, minutes, outcome
):
    issued = ticket(world.player(clock=clock), "continue").ok["ticket"]
    later(world, minutes=minutes)
    assert admob.send(admob.callback(issued)).ok["outcome"] == outcome


def test_no_ticket_is_issued_for_what_the_player_already_has(player):
    assert ticket(player, "life").refusal == "409 lives_full"
    assert watch(player, ticket(player, "continue")) == "rewarded"
    assert continues(player) == 1
    assert ticket(player, "continue").refusal == "409 already_held"


def test_a_ticket_keeps_its_terms_when_its_placement_is_removed(world, player):
    first = ticket(player, "continue")
    publish(world, {"ads.continue": None})
    assert (watch(player, first), continues(player)) == ("rewarded", 1)
    assert ticket(player, "continue").refusal == "409 ad_cap_reached"


@one_storage
def test_another_players_ticket_is_not_found(world, issued):
    other = world.player()
    assert other.get(f"/economy/v1/ads/tickets/{issued}").refusal == "404 not_found"
    assert other.post(f"/economy/v1/sandbox/ads/{issued}/watch").refusal == "404 not_found"


@pytest.mark.parametrize(
    ("value", "encode"),
    [
        ("Extra life", quote),
        ("Extra life", quote_plus),
        ("Vie supplémentaire ♥", quote),
        ("1+1 life", quote_plus),
        ("1+1 life", lambda value: quote(value, safe="+")),
        ("a&b=100%", quote),
    ],
)
@one_storage
def test_a_signature_verifies_however_a_value_is_escaped(admob, player, issued, value, encode):
    admob.send(admob.callback(issued, encode, reward_item=value, reward_amount="999"))
    assert continues(player) == 1


@one_storage
def test_a_callback_that_is_not_admobs_is_refused_and_counted(admob, player, issued):
    good = admob.callback(issued)
    unsigned, _, signature = good.partition("&signature=")
    queries = [
        good.replace("reward_amount=1", "reward_amount=2"),
        good + "&ad_unit=1",
        good + "9" * 30,
        unsigned,
        f"{unsigned}&signature=A&key_id={admob.key_id}",
        f"{unsigned}&signature=%FF%00&key_id={admob.key_id}",
        f"{'x' * 9000}&signature={signature}",
        "",
    ]
    before = counted("ad_callbacks_rejected", reason="invalid_signature")
    assert {admob.send(query).refusal for query in queries} == {"403 invalid_signature"}
    assert counted("ad_callbacks_rejected", reason="invalid_signature") == before + len(queries)
    assert continues(player) == 0


@one_storage
def test_a_genuine_callback_that_is_not_for_us_gets_200_and_pays_nothing(admob, player, issued):
    for callback, outcome in (
        (admob.callback(issued, ad_unit="1234567890"), "other_ad_unit"),
        (admob.callback(issued, ad_unit="sandbox"), "other_ad_unit"),
        (admob.callback("no such ticket"), "unknown_ticket"),
        (admob.callback("\0"), "unknown_ticket"),
    ):
        assert admob.send(callback).ok == {"outcome": outcome}
    assert continues(player) == 0


@one_storage
def test_moving_the_escapes_cannot_turn_another_publishers_ad_into_ours(admob, player, issued):
    smuggled = f"x&ad_unit={admob.AD_UNIT}&custom_data={issued}"
    theirs = admob.callback(smuggled, str, ad_unit="777")
    disguised = theirs.replace("&ad_unit=777&custom_data=x", "%26ad_unit=777%26custom_data=x")
    assert admob.send(disguised).ok == {"outcome": "other_ad_unit"}
    assert continues(player) == 0


def test_one_transaction_id_pays_one_ticket(world, admob, issued):
    second = ticket(world.player(), "continue").ok["ticket"]
    answers = [admob.send(admob.callback(each, transaction_id="t1")) for each in (issued, second)]
    assert [answer.ok["outcome"] for answer in answers] == ["rewarded", "repeat"]


@one_storage
def test_keys_are_cached_for_a_day_and_an_unknown_id_refetches_once_a_minute(world, admob):
    def status():
        return admob.send(admob.callback("none")).status

    assert ([status(), status()], admob.fetches) == ([200, 200], 1)
    retired = admob.callback("none")
    admob.rotate()
    assert ([status(), status()], admob.fetches) == ([403, 403], 1)
    later(world, minutes=1)
    assert (status(), admob.send(retired).status, admob.fetches) == (200, 403, 2)
    later(world, hours=24)
    assert (status(), admob.fetches) == (200, 3)


@one_storage
def test_while_the_key_server_is_down_admob_is_asked_to_call_again(world, admob, player, issued):
    callback, admob.status = admob.callback(issued), 500
    assert [admob.send(callback).refusal for _ in range(3)] == ["503 unavailable"] * 3
    assert admob.fetches == 1
    admob.status = 200
    later(world, seconds=2)
    assert (admob.send(callback).ok["outcome"], continues(player)) == ("rewarded", 1)


@one_storage
def test_the_sandboxs_key_is_trusted_by_its_other_processes_alone(
    world, make_world, player, issued
):
    path = f"/economy/v1/ads/admob?{signed_callback(world.rt('economy'), issued).decode()}"
    production = make_world(sandbox="0")
    assert production.anyone.get(path).refusal == "403 invalid_signature"
    watching = Actor(production, player.token).post(f"/economy/v1/sandbox/ads/{issued}/watch")
    assert watching.refusal == "404 no_route"
    assert make_world().anyone.get(path).ok == {"outcome": "rewarded"}
