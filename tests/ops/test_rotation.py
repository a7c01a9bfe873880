"""Rolling out new secrets while old and new replicas run side by side."""

from itertools import pairwise

import pytest

from tests.harness.actors import Actor
from tilefall_kit.peers import Peers
from tilefall_kit.problems import Problem

OLD, NEW = "o" * 32, "n" * 32
STEPS = (OLD, f"{OLD},{NEW}", f"{NEW},{OLD}", NEW)


def test_no_step_of_a_key_rotation_signs_a_player_out(make_world):
    replicas = [make_world(token_keys=keys) for keys in STEPS]

    def accepts(replica, issuer):
        return Actor(replica, issuer.player().token).get("/economy/v1/wallet").status == 200

    for before, after in pairwise(replicas):
        assert accepts(after, before) and accepts(before, after)
    assert not accepts(replicas[-1], replicas[0])


def test_services_keep_talking_at_each_step_of_a_secret_rotation(make_world):
    replicas = [make_world(service_secrets=secrets) for secrets in STEPS]

    def call(caller, callee):
        return Peers(callee.network, caller.settings.service_secrets[0]).ask("engine", "/ready", {})

    for before, after in pairwise(replicas):
        assert call(before, after) and call(after, before)
    with pytest.raises(Problem):
        call(replicas[0], replicas[-1])
