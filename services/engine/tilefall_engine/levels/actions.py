from tilefall_engine.levels.content import find_level, level_paths
from tilefall_kit.content.plan import Content
from tilefall_kit.jsons import Json


def list_levels(content: Content, after: int, limit: int) -> Json:
    last = len(content.plan.derived(level_paths))
    end = min(after + limit, last)
    files = ((number, find_level(content, number)) for number in range(after + 1, end + 1))
    return {
        "items": [
            {"level": n, "version": file.version, **file.level.describe()} for n, file in files
        ],
        "next_cursor": str(end) if end < last else None,
    }
