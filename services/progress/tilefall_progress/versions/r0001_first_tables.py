"""First tables."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "bests",
        sa.Column("player_id", sa.Text(), nullable=False),
        sa.Column("level", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("stars", sa.Integer(), nullable=False),
        sa.Column("score", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("player_id", "level", name=op.f("bests_pk")),
    )
    op.create_table(
        "devices",
        sa.Column("secret_hash", sa.Text(), nullable=False),
        sa.Column("player_id", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("secret_hash", name=op.f("devices_pk")),
    )
    op.create_index(op.f("devices_by_player_id"), "devices", ["player_id"], unique=False)
    op.create_table(
        "grants",
        sa.Column("player_id", sa.Text(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("lives", sa.Integer(), nullable=False),
        sa.Column("unlimited_minutes", sa.Integer(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("player_id", "id", name=op.f("grants_pk")),
    )
    op.create_table(
        "messages",
        sa.Column("player_id", sa.Text(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("grants", sa.Text(), nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("player_id", "id", name=op.f("messages_pk")),
    )
    op.create_table(
        "players",
        sa.Column("position", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=True),
        sa.Column(
            "folded_name",
            sa.Text().with_variant(sa.Text(collation="C"), "postgresql"),
            nullable=True,
        ),
        sa.Column("platform", sa.Text(), nullable=True),
        sa.Column("country", sa.Text(), nullable=True),
        sa.Column("app_version", sa.Text(), nullable=True),
        sa.Column("simulated", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.Column("signed_in_at", sa.BigInteger(), nullable=False),
        sa.Column("clock_offset_ms", sa.BigInteger(), nullable=False),
        sa.Column("move_counting", sa.Text(), nullable=False),
        sa.Column("tutorials_done", sa.Text(), nullable=False),
        sa.Column("payer", sa.Boolean(), nullable=False),
        sa.Column("variants", sa.Text(), nullable=False),
        sa.Column("ban_reason", sa.Text(), nullable=True),
        sa.Column("lives_count", sa.Integer(), nullable=False),
        sa.Column("lives_since", sa.BigInteger(), nullable=False),
        sa.Column("unlimited_until", sa.BigInteger(), nullable=True),
        sa.Column("highest_won", sa.Integer(), nullable=False),
        sa.Column("total_stars", sa.Integer(), nullable=False),
        sa.Column("mechanics", sa.Text(), nullable=False),
        sa.Column("chests_opened", sa.Integer(), nullable=False),
        sa.Column("last_attempt", sa.Integer(), nullable=False),
        sa.Column("last_result", sa.Text(), nullable=True),
        sa.Column("daily_day", sa.Integer(), nullable=False),
        sa.Column("daily_claimed_at", sa.BigInteger(), nullable=True),
        sa.PrimaryKeyConstraint("position", name=op.f("players_pk")),
        sa.UniqueConstraint("id", name=op.f("players_one_id")),
    )
    op.create_index(op.f("players_by_folded_name"), "players", ["folded_name"], unique=False)
    op.create_table(
        "results",
        sa.Column("player_id", sa.Text(), nullable=False),
        sa.Column("n", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("level", sa.Integer(), nullable=False),
        sa.Column("outcome", sa.Text(), nullable=False),
        sa.Column("stars", sa.Integer(), nullable=False),
        sa.Column("score", sa.BigInteger(), nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("player_id", "n", name=op.f("results_pk")),
    )
    op.create_table(
        "rewards",
        sa.Column("player_id", sa.Text(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("grants", sa.Text(), nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("player_id", "id", name=op.f("rewards_pk")),
    )
    op.create_table(
        "transfer_codes",
        sa.Column("player_id", sa.Text(), nullable=False),
        sa.Column("code_hash", sa.Text(), nullable=False),
        sa.Column("expires_at", sa.BigInteger(), nullable=False),
        sa.Column("used", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("player_id", name=op.f("transfer_codes_pk")),
        sa.UniqueConstraint("code_hash", name=op.f("transfer_codes_one_code_hash")),
    )
