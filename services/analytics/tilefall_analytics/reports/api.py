from collections.abc import Callable

from marshmallow import Schema

from tilefall_analytics.reports import counts, economy, feed, funnel, levels, overview, retention
from tilefall_analytics.reports import schemas as shapes
from tilefall_analytics.reports.view import viewing
from tilefall_kit.jsons import Json
from tilefall_kit.runtime import Runtime
from tilefall_kit.web.paging import page_of
from tilefall_kit.web.routes import Routes, View

routes = Routes("Reports")


def _report(
    path: str, answer: type[Schema], query: type[Schema] = shapes.Filters
) -> Callable[[View], View]:
    return routes.staff("viewer", f"GET /v1/reports/{path}", query=query, answer=answer)


@_report("overview", shapes.Overview)
def read_overview(rt: Runtime, query: Json) -> Json:
    """Activity, retention and revenue against the period before. By default, the last 30 days."""
    with viewing(rt, query, recent=True) as view:
        return overview.overview(view)


@_report("retention", shapes.Retention)
def read_retention(rt: Runtime, query: Json) -> Json:
    """Retention and lifetime value of the players created on each day."""
    with viewing(rt, query) as view:
        return retention.retention(view)


@_report("levels", shapes.Levels)
def read_levels(rt: Runtime, query: Json) -> Json:
    """Each level's difficulty and churn, and the levels that need attention."""
    with viewing(rt, query) as view:
        return levels.levels(view)


@_report("levels/<int:level>", shapes.OneLevel)
def read_level(rt: Runtime, query: Json, level: int) -> Json:
    """One level: by version and by day, and how narrowly it is won and lost."""
    with viewing(rt, query) as view:
        return levels.one_level(view, level)


@_report("level-versions", shapes.LevelVersions)
def read_level_versions(rt: Runtime, query: Json) -> Json:
    """The difficulty of every version of every level."""
    with viewing(rt, query) as view:
        return levels.level_versions(view)


@_report("economy", shapes.Economy)
def read_economy(rt: Runtime, query: Json) -> Json:
    """Sources and sinks, offers, products, ads and lives. By default, the last 30 days."""
    with viewing(rt, query, recent=True) as view:
        return economy.economy(view)


@_report("counts", shapes.Counts, shapes.CountsQuery)
def read_counts(rt: Runtime, query: Json) -> Json:
    """Events by name, and one name's by day. By default, the last 30 days."""
    with viewing(rt, query, recent=True) as view:
        return counts.counts(view)


@_report("funnel", shapes.Funnel, shapes.FunnelQuery)
def read_funnel(rt: Runtime, query: Json) -> Json:
    """How many players did each of some steps, in order and within the dates."""
    with viewing(rt, query) as view:
        return funnel.funnel(view)


@_report("feed", page_of(shapes.FedEvent), shapes.FeedQuery)
def read_feed(rt: Runtime, query: Json) -> Json:
    """The latest events to arrive.

    With filters that few events match, a page may be short or empty and still have a next one.
    """
    with viewing(rt, query) as view:
        return feed.feed(view)


@routes.staff("viewer", "GET /v1/reports/filters", answer=shapes.FilterValues)
def read_filter_values(rt: Runtime) -> Json:
    """The values that the filters can take."""
    with viewing(rt, {}) as view:
        return counts.filter_values(view)
