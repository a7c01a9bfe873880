import dataclasses
from pathlib import Path

import pytest

from tests.harness.world import together
from tilefall_kit.data_folder import with_secrets
from tilefall_kit.settings import Settings, SetupError

POSTGRES = {"TILEFALL_DATABASE_URL": "postgresql://db/tilefall_{service}"}


@pytest.mark.parametrize(
    ("env", "message"),
    [
        ({"TILEFALL_SANDBOX": "maybe"}, "TILEFALL_SANDBOX must be true or false, not 'maybe'"),
        ({"TILEFALL_DATABASE_POOL": "0"}, "TILEFALL_DATABASE_POOL must be a whole number above 0"),
        ({"TILEFALL_DATABASE_URL": "postgresql://db/one"}, "needs {service}"),
        (POSTGRES, "set TILEFALL_TOKEN_KEYS"),
        ({**POSTGRES, "TILEFALL_TOKEN_KEYS": "short"}, "at least 32 characters"),
        ({**POSTGRES, "TILEFALL_TOKEN_KEYS": "k" * 32}, "set TILEFALL_SERVICE_SECRETS"),
    ],
)
def test_a_bad_setting_is_named(env, message):
    with pytest.raises(SetupError) as refusal:
        with_secrets(Settings.from_env(env))
    assert message in str(refusal.value)


def test_embedded_secrets_are_made_once_and_kept_private(tmp_path):
    made = together(8, lambda _: with_secrets(Settings(data=tmp_path / "data")))
    assert len({settings.token_keys for settings in made}) == 1
    [file] = (tmp_path / "data").iterdir()
    assert file.stat().st_mode & 0o777 == 0o600
    assert made[0].token_keys[0] not in repr(made[0])


def test_every_setting_is_documented():
    page = (Path(__file__).parents[2] / "docs/settings.md").read_text()
    names = [field.name for field in dataclasses.fields(Settings) if field.name != "env"]
    assert [name for name in names if f"TILEFALL_{name.upper()}" not in page] == []
