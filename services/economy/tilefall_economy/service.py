"""The economy service, as the kit runs it."""

from pathlib import Path

from tilefall_economy.metadata import metadata
from tilefall_kit.service import Service

SERVICE = Service(
    name="economy",
    summary="Wallets, the shop, rewarded ads and store purchases.",
    metadata=metadata,
    versions=Path(__file__).parent / "versions",
    routes=[],
)
