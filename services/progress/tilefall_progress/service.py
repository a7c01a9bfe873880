"""The progress service, as the kit runs it."""

from pathlib import Path

from tilefall_kit.service import Service
from tilefall_progress.metadata import metadata

SERVICE = Service(
    name="progress",
    summary="Identity, lives, stars, unlocks and the daily calendar.",
    metadata=metadata,
    versions=Path(__file__).parent / "versions",
    routes=[],
)
