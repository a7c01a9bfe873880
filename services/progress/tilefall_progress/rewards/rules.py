"""A grant is amounts by name. Two of the names are progress's own, and the rest are items."""

from collections.abc import Mapping

Grant = Mapping[str, int]

KEPT_HERE = ("lives", "unlimited_minutes")


def items_of(grant: Grant) -> Grant:
    return {name: amount for name, amount in grant.items() if name not in KEPT_HERE}
