import re

from sqlalchemy import update

from tests.console.visitor import Visitor
from tests.harness.actors import Actor
from tilefall_console.support.audit_log import Change, changes
from tilefall_kit.storage.tables import outbox

PASSWORD = " a long password "


def signed_in(world, name, password=PASSWORD):
    visitor = Visitor(world.app)
    assert (
        visitor.post("/console/sign-in?next=/console/audit", name=name, password=password).status
        == 200
    )
    return visitor


def test_an_admin_adds_promotes_resets_and_removes_an_account(sqlite_world, visit):
    admin = visit("admin")
    added = admin.post("/console/staff", name="Kim@studio.test", role="viewer", password=PASSWORD)
    assert "kim@studio.test Viewer" in added.text
    page = "/console/staff/kim@studio.test"

    assert "kim@studio.test Operator" in admin.post(page, role="operator").text
    admin.post(page, password="another long one")
    kim = signed_in(sqlite_world, "kim@studio.test", "another long one")

    assert "No accounts yet" in admin.post(page, remove="yes").text
    assert kim.get("/console/players").path == "/console/sign-in"
    assert admin.get(page).status == 404


def test_a_refused_account_keeps_its_name_but_never_echoes_the_password(visit):
    seen = visit("admin").post("/console/staff", name="kim", role="admin", password="tooshort")

    assert seen.status == 422
    assert ('value="kim"' in seen.html, "tooshort" in seen.html) == (True, False)


def test_staff_change_their_own_password(sqlite_world, visit):
    visit("admin").post("/console/staff", name="kim", role="viewer", password=PASSWORD)
    kim, new = signed_in(sqlite_world, "kim"), "a new long password"

    mistyped = kim.post("/console/password", current=PASSWORD, password=new, again="other")
    wrong = kim.post("/console/password", current="guess", password=new, again=new)
    changed = kim.post("/console/password", current=PASSWORD, password=new, again=new)

    assert (mistyped.status, wrong.status, wrong.path) == (422, 401, "/console/password")
    assert (changed.path, "Your password is changed" in changed.text) == ("/console/sign-in", True)
    signed_in(sqlite_world, "kim", new)


def test_a_token_is_shown_once_and_works_until_it_is_revoked(sqlite_world, visit):
    admin = visit("admin")
    made = admin.post("/console/tokens", name="pipeline", role="operator", days="30")
    token = re.search(r"data-secret>([^<]+)", made.html)[1]
    script = Actor(sqlite_world, token)
    assert script.get("/liveops/v1/me").ok == {"name": "pipeline", "role": "operator"}
    listed = admin.get("/console/tokens")
    assert (token in listed.html, "until 1 Apr 2026" in listed.text) == (False, True)

    admin.post(re.search(r'action="([^"]+/revoke)"', listed.html)[1])
    sqlite_world.clock.advance(seconds=10)

    assert script.get("/liveops/v1/me").status == 401
    assert admin.post("/console/tokens", name="x", role="viewer", days="9" * 12).status == 422


def test_only_an_admin_reaches_staff_and_tokens(visit):
    operator = visit("operator")

    for path in ("/console/staff", "/console/staff/kim", "/console/tokens"):
        assert (operator.get(path).status, operator.post(path).status) == (403, 403)
    assert operator.post("/console/tokens/1/revoke").status == 403
    assert "/console/tokens" not in operator.get("/console/audit").html


def test_the_audit_log_shows_before_and_after_filters_and_downloads(sqlite_world, visit):
    staff = sqlite_world.staff("operator")
    for message in ("Back at noon", "=1+1 <b>"):
        staff.patch("/liveops/v1/controls", {"maintenance": message})
    viewer = visit("viewer")

    seen = viewer.get("/console/audit", action="controls.set")

    assert "<del>Back at noon</del> <ins>=1+1 &lt;b&gt;</ins>" in seen.html
    assert "token.create" not in seen.text
    assert "No entries" in viewer.get("/console/audit", staff="nobody").text
    rows = viewer.get("/console/audit", action="controls.set", csv="entries").rows
    assert [row["staff"] for row in rows] == ["test-operator"] * 2


def test_an_entry_lists_only_the_values_that_changed():
    before = {"same": 1, "gone": False, "list": [{"key": "moves", "value": 20}]}
    after = {"same": 1, "new": [1, 2], "list": [{"key": "moves", "value": 0}]}

    assert changes({"before": before, "after": after}) == [
        Change("new", None, "[1, 2]"),
        Change("list.0.value", "20", "0"),
        Change("gone", "false", None),
    ]


def test_a_parked_message_is_shown_and_takes_effect_when_retried(sqlite_world, visit):
    world, viewer = sqlite_world, visit("viewer")
    assert "Nothing is parked" in viewer.get("/console/parked").text
    player = world.player()
    with world.down("economy"):
        player.win()
    with world.rt("progress").db.write() as db:
        db.execute(update(outbox).filter_by(kind="reward").values(parked_because="a <bad> day"))

    seen = viewer.get("/console/parked")
    assert ("Reward for economy" in seen.text, "a <bad> day" in seen.text) == (True, True)
    assert "/retry" not in seen.html

    operator = visit("operator")
    retry = re.search(r'action="([^"]+/retry)"', operator.get("/console/parked").html)[1]
    assert viewer.post(retry).status == 403
    assert "Nothing is parked" in operator.post(retry).text
    world.drain()
    assert player.wallet()["coins"] == 550


def test_a_silent_service_is_not_reported_as_having_nothing_parked(sqlite_world, visit):
    viewer = visit("viewer")
    with sqlite_world.down("engine"):
        text = viewer.get("/console/parked").text

    assert ("engine service is not answering" in text, "Nothing is parked" in text) == (True, False)
