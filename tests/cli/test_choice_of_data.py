"""A command never works on other data than its user meant."""

import pytest

from tests.harness.fixtures import SECRETS
from tests.harness.served import tilefall
from tilefall.sandbox import free_port
from tilefall_starter import FOLDER


def nowhere(scheme, path=""):
    return f"{scheme}://127.0.0.1:{free_port()}{path}"


@pytest.mark.parametrize("command", ["migrate", "audit", "backup", "staff token --role=viewer"])
def test_a_command_says_when_postgres_is_used_in_place_of_its_folder(command, tmp_path):
    env = {"TILEFALL_DATABASE_URL": nowhere("postgresql", "/{service}"), **SECRETS}
    done = tilefall(*command.split(), "--data", tmp_path, env=env)
    assert done.stderr.startswith(f"The folder {tmp_path} is not used: the settings name Postgres.")


@pytest.mark.parametrize(
    ("command", "variable", "scheme"),
    [
        (["demo"], "TILEFALL_DATABASE_URL", "postgresql"),
        (["demo"], "TILEFALL_BROKER_URL", "redis"),
        (["play"], "TILEFALL_ECONOMY_URL", "http"),
        (["play", FOLDER / "levels" / "001.toml"], "TILEFALL_LIVEOPS_DATABASE_URL", "postgresql"),
    ],
)
def test_a_commands_own_sandbox_keeps_off_a_real_game(command, variable, scheme, tmp_path):
    home = {"HOME": str(tmp_path), "XDG_DATA_HOME": str(tmp_path), "SDL_VIDEODRIVER": "dummy"}
    done = tilefall(*command, env={variable: nowhere(scheme, "/{service}"), **home}, cwd=tmp_path)
    assert done.returncode == 1
    assert f"keeps its own data. Unset {variable}." in done.stderr
    assert not list(tmp_path.iterdir())


def test_a_command_says_when_it_starts_a_new_store(tmp_path):
    first, second = (tilefall("staff", "token", "--role=viewer", "--data", tmp_path) for _ in "12")
    assert (first.stderr, second.stderr) == (f"Starting a new store in {tmp_path}.\n", "")
    assert len(first.stdout.split()) == 1
