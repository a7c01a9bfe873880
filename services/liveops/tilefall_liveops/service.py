"""The liveops service, as the kit runs it."""

from pathlib import Path

from tilefall_kit.service import Service
from tilefall_liveops.metadata import metadata

SERVICE = Service(
    name="liveops",
    summary="Content releases, the schedule, experiments and staff.",
    metadata=metadata,
    versions=Path(__file__).parent / "versions",
    routes=[],
)
