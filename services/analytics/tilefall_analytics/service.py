"""The analytics service, as the kit runs it."""

from pathlib import Path

from tilefall_analytics.events import actions as events
from tilefall_analytics.events import api as events_api
from tilefall_analytics.events.store import event_settings
from tilefall_analytics.metadata import metadata
from tilefall_kit.service import Service

SERVICE = Service(
    name="analytics",
    summary="Events, their roll-ups and reports.",
    metadata=metadata,
    versions=Path(__file__).parent / "versions",
    routes=[events_api.routes],
    bulk_receivers={"event": events.receive_events},
    prepare=event_settings,
    export=events.export_player,
    erase=events.erase_player,
)
