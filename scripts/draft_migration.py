"""Drafts the Alembic revision that takes a service's history to its current tables.

Usage: python scripts/draft_migration.py SERVICE|kit "What changes". Read the draft before you
commit it, and never edit a revision that has been released.
"""

import re
import subprocess
import sys
import tempfile
from typing import Any

from alembic.autogenerate import produce_migrations, render_python_code
from alembic.runtime.migration import MigrationContext
from sqlalchemy import TypeDecorator

from tilefall.services import load_service
from tilefall_kit.storage import tables as kit
from tilefall_kit.storage.columns import Serial
from tilefall_kit.storage.database import Database
from tilefall_kit.storage.migrate import KIT_VERSIONS, history, migrate

TEMPLATE = '''"""{message}."""

import sqlalchemy as sa
from alembic import op

revision = "{revision}"
down_revision = {previous!r}


def upgrade() -> None:
    {body}
'''


def plain_type(kind: str, item: Any, _context: Any) -> Any:
    """A revision names only SQLAlchemy's own types, so that it never changes with ours."""
    if kind == "type" and isinstance(item, TypeDecorator):
        return f"sa.{type(item.impl_instance).__name__}()"
    if kind == "type" and item is Serial:
        return 'sa.BigInteger().with_variant(sa.Integer(), "sqlite")'
    return False


def main(name: str, message: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        service = None if name == "kit" else load_service(name)
        versions = service.versions if service else KIT_VERSIONS
        metadata = service.metadata if service else kit.metadata
        others = {"kit_version", *(kit.metadata.tables if service else ["alembic_version"])}
        versions.mkdir(exist_ok=True)
        database = Database(f"sqlite:///{scratch}/draft.db")
        migrate(database, versions)
        with database.read() as db:
            options = {"include_name": lambda name, kind, _: kind != "table" or name not in others}
            changes = produce_migrations(MigrationContext.configure(db, opts=options), metadata)
    if changes.upgrade_ops is None or changes.upgrade_ops.is_empty():
        sys.exit("The history already matches the tables.")
    previous = history(versions).get_current_head()
    revision = f"{int(previous or 0) + 1:04}"
    code = render_python_code(
        changes.upgrade_ops, render_as_batch=bool(previous), render_item=plain_type
    )
    body = re.sub(r" *# ###.*\n?", "", code).strip()
    path = versions / f"r{revision}_{'_'.join(re.findall('[a-z]+', message.lower()))}.py"
    path.write_text(
        TEMPLATE.format(message=message, revision=revision, previous=previous, body=body)
    )
    subprocess.run([sys.executable, "-m", "ruff", "format", "--quiet", path], check=True)
    print(path)


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) == 3 else sys.exit(__doc__)
