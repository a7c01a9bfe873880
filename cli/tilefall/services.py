"""The one place that knows every service, and sets them up for a command."""

import dataclasses
import importlib
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import tilefall_starter
from tilefall_kit.data_folder import with_secrets
from tilefall_kit.service import Service
from tilefall_kit.settings import SERVICES, Settings, SetupError

if TYPE_CHECKING:
    from tilefall_kit.host import Host


def load_service(name: str) -> Service:
    service: Service = importlib.import_module(f"tilefall_{name}.service").SERVICE
    return service


def load_settings(data: Path | None = None) -> Settings:
    """The environment's settings, with --data on top."""
    settings = Settings.from_env(os.environ)
    return with_secrets(
        dataclasses.replace(
            settings,
            data=data or settings.data,
            content=settings.content or tilefall_starter.FOLDER,
        )
    )


@contextmanager
def opened(
    data: Path | None = None, names: Iterable[str] = SERVICES, *, create: bool = True
) -> Iterator["Host"]:
    """The services, migrated, for a command that works on their databases with no server."""
    from tilefall_kit.host import Host
    from tilefall_kit.logs import configure_logs

    given = Settings.from_env(os.environ)
    folder = data or given.data
    if not create and given.embedded and not any(folder.glob("*.db")):
        raise SetupError(f"there is no Tilefall data in {folder}. Name its folder with --data.")
    settings = load_settings(data)
    configure_logs(settings.env.get("TILEFALL_LOG_LEVEL") or "warning")
    host = Host(settings, load_service)
    try:
        host.migrate(names)
        yield host
    finally:
        host.close()
