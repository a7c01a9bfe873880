import pytest

from tests.harness.fixtures import SECRETS
from tests.harness.served import tilefall
from tests.harness.world import together


@pytest.mark.parametrize("storage", ["sqlite", "postgres"])
def test_replicas_that_start_together_on_an_empty_database_all_succeed(storage, request, tmp_path):
    env = {"TILEFALL_DATA": str(tmp_path / "data")}
    if storage == "postgres":
        url = request.getfixturevalue("postgres").create_databases("race")
        env = {"TILEFALL_DATABASE_URL": url, **SECRETS}
    done = together(3, lambda _: tilefall("migrate", "engine", "liveops", env=env))
    new = f"Starting a new store in {tmp_path / 'data'}.\n"
    assert [(each.returncode, each.stderr.removeprefix(new)) for each in done] == [(0, "")] * 3
