"""The engine service, as the kit runs it."""

from pathlib import Path

from tilefall_engine.metadata import metadata
from tilefall_kit.service import Service

SERVICE = Service(
    name="engine",
    summary="Attempts: every move is resolved here.",
    metadata=metadata,
    versions=Path(__file__).parent / "versions",
    routes=[],
)
