from sqlalchemy import BigInteger, Column, Index, Integer, LargeBinary, Table, Text

from tilefall_analytics.metadata import metadata
from tilefall_kit.storage.columns import Instant, Serial

# Events that are not in the tallies yet. A row is written with its events, and deleted with the
# write that counts them, so each is counted once in whatever order transactions commit.
backlog = Table(
    "backlog",
    metadata,
    Column("id", Text, primary_key=True),  # sorts by age, and never comes again
    Column("size", Integer, nullable=False),
    Column("held_until", Instant),  # while the command that wrote it means to roll it up itself
    Column("positions", LargeBinary, nullable=False),  # a 64-bit roaring bitmap
)

# Tallies hold only integers, so each piece of text in them has a number.
words = Table(
    "words",
    metadata,
    Column("number", Serial, primary_key=True),
    Column("text", Text, nullable=False, unique=True),
)

blocks = Table(
    "blocks",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("tally", Text, nullable=False),
    Column("topic", BigInteger, nullable=False),
    Column("part", BigInteger, nullable=False),
    Column("size", Integer, nullable=False),
    Column("data", LargeBinary, nullable=False),
    Index("blocks_by_place", "tally", "topic", "part", "size"),
)
