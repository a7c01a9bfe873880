from sqlalchemy import Column, Index, Table, Text

from tilefall_kit.storage.columns import Document, Instant, Serial
from tilefall_liveops.metadata import metadata

audit_log = Table(
    "audit_log",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("at", Instant, nullable=False),
    Column("staff", Text, nullable=False),
    Column("role", Text, nullable=False),
    Column("action", Text, nullable=False),
    Column("target", Text, nullable=False),
    Column("before", Document),
    Column("after", Document),
    Index(None, "target", "id"),
)
