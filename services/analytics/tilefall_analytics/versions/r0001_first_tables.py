"""First tables."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "backlog",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.Column("held_until", sa.BigInteger(), nullable=True),
        sa.Column("positions", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("backlog_pk")),
    )
    op.create_table(
        "blocks",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("tally", sa.Text(), nullable=False),
        sa.Column("topic", sa.BigInteger(), nullable=False),
        sa.Column("part", sa.BigInteger(), nullable=False),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("blocks_pk")),
    )
    op.create_index("blocks_by_place", "blocks", ["tally", "topic", "part", "size"], unique=False)
    op.create_table(
        "event_names",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("introduced_by", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("name", name=op.f("event_names_pk")),
    )
    op.create_table(
        "events",
        sa.Column("position", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("player", sa.BigInteger(), nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("props", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("position", name=op.f("events_pk")),
        sa.UniqueConstraint("player", "id", name=op.f("events_one_player_id")),
    )
    op.create_index("events_by_name", "events", ["name", "position"], unique=False)
    op.create_table(
        "players",
        sa.Column("number", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("number", name=op.f("players_pk")),
        sa.UniqueConstraint("id", name=op.f("players_one_id")),
    )
    op.create_table(
        "words",
        sa.Column("number", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("number", name=op.f("words_pk")),
        sa.UniqueConstraint("text", name=op.f("words_one_text")),
    )
    if op.get_bind().dialect.name == "postgresql":
        # Blocks are packed already, and compressing them again slows every read and write.
        op.execute("ALTER TABLE blocks ALTER COLUMN data SET STORAGE EXTERNAL")
