from tests.liveops.operating import level, moves_of, shuffle_price


def test_every_change_is_logged_with_who_when_before_and_after(world, operator):
    gift = {"key": "sorry", "title": "Sorry", "grants": {"lives": 1}}
    for answer in (
        operator.publish({"levels/001.toml": level(9)}),
        operator.roll_back(1),
        operator.segment("payers", payer={"in": [True]}),
        operator.delete("segments/payers"),
        operator.schedule("sale", shuffle_price(1)),
        operator.schedule("sale", shuffle_price(2)),
        operator.delete("schedule/sale"),
        operator.experiment("easy", moves_of(1, 9)),
        operator.post("experiments/easy/stop"),
        operator.promote("easy"),
        operator.patch("controls", {"maintenance": "Back soon"}),
        operator.post("gifts", gift),
        operator.delete("gifts/sorry"),
    ):
        assert answer.status < 300
    assert operator.publish({"levels/001.toml": level(0)}).status == 422

    entries = operator.get("audit", staff="test-operator").ok["items"][::-1]
    assert [entry["action"] for entry in entries] == [
        *("release.publish", "release.rollback", "segment.save", "segment.delete"),
        *("schedule.save", "schedule.save", "schedule.delete", "experiment.start"),
        *("experiment.stop", "release.promotion", "experiment.promote", "controls.set"),
        *("gift.create", "gift.withdraw"),
    ]
    assert {(e["role"], e["at"]) for e in entries} == {("operator", "2026-03-02T10:00:00Z")}
    edit = entries[5]
    assert [edit[side]["overrides"][0]["value"] for side in ("before", "after")] == [1, 2]


def test_other_services_changes_are_logged_once_liveops_is_back(world, operator):
    player, support = world.player(), world.staff("operator")
    path = f"/progress/v1/staff/players/{player.id}"
    assert support.get(path).ok
    with world.down("liveops"):
        assert support.put(f"{path}/ban", {"reason": "Chargebacks"}).status < 300
        assert support.delete(path).status < 300
    assert operator.get("audit", target=player.id).ok["items"] == []
    world.drain()
    assert len(operator.get("audit", target=player.id).ok["items"]) == 2
