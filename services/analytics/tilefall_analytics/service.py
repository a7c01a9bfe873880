"""The analytics service, as the kit runs it."""

from pathlib import Path

from tilefall_analytics.metadata import metadata
from tilefall_kit.service import Service

SERVICE = Service(
    name="analytics",
    summary="Events, their roll-ups and reports.",
    metadata=metadata,
    versions=Path(__file__).parent / "versions",
    routes=[],
)
