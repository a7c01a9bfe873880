"""The game as one player finds it at one moment: their segments, variants and content."""

from datetime import UTC, datetime
from typing import Any

from tilefall_kit.access.standing import Standing
from tilefall_kit.content.audience import matches
from tilefall_kit.content.entries import Experiment
from tilefall_kit.content.plan import Plan
from tilefall_kit.runtime import Runtime
from tilefall_kit.storage.transaction import Transaction
from tilefall_progress.content import FILE, level_numbers, parse_progression
from tilefall_progress.journey.rules import highest_unlocked, unlocked_mechanics
from tilefall_progress.lives.rules import Lives
from tilefall_progress.players.profile import Profile, load_profile, read_profile, save_profile


class Outlook:
    """Segments, variants and content are fixed when it is made. The rest follows the profile."""

    def __init__(self, plan: Plan, profile: Profile, now: datetime) -> None:
        self.plan = plan
        self.profile = profile
        self.now = now = now.astimezone(UTC)
        self.levels = plan.derived(level_numbers)
        traits = self._traits()
        self.segments = tuple(sorted(key for key, s in plan.segments.items() if matches(s, traits)))
        self.variants: dict[str, str] = {}
        self.joinable: list[Experiment] = []
        for experiment in plan.experiments:
            kept = profile.variants.get(experiment.key)
            if kept and any(variant.name == kept for variant in experiment.variants):
                self.variants[experiment.key] = kept
            elif experiment.segment in (None, *self.segments) and matches(
                experiment.audience, traits
            ):
                self.joinable.append(experiment)
        self.content = plan.content(self.segments, self.variants, now)
        self.progression = self.content.read(FILE, parse_progression)

    @property
    def highest_level(self) -> int:
        return highest_unlocked(self.profile.highest_won, self.levels)

    @property
    def mechanics(self) -> list[str]:
        unlocks = self.progression.mechanics
        return unlocked_mechanics(self.profile.mechanics, self.highest_level, unlocks)

    @property
    def lives(self) -> Lives:
        return self.profile.lives.at(self.now, self.progression.refill)

    def _traits(self) -> dict[str, Any]:
        profile = self.profile
        return {
            "platform": profile.platform,
            "country": profile.country,
            "app_version": profile.app_version,
            "days_since_install": max(0, (self.now.date() - profile.created_at.date()).days),
            "level_reached": self.highest_level,
            "payer": profile.payer,
        }


def enrol(tx: Transaction, plan: Plan, profile: Profile, now: datetime) -> Outlook:
    """Put the player in each experiment that they now qualify for. The caller saves the profile."""
    outlook = Outlook(plan, profile, now)
    for experiment in outlook.joinable:
        variant = experiment.variant_for(profile.id)
        profile.variants[experiment.key] = variant.name
        tx.event(
            "experiment_enrolled",
            experiment=experiment.key,
            variant=variant.name,
            weight=variant.weight / sum(each.weight for each in experiment.variants),
            control=variant.name == experiment.control,
            **_its_level(experiment),
        )
    return Outlook(plan, profile, now) if outlook.joinable else outlook


def _its_level(experiment: Experiment) -> dict[str, int]:
    reached = experiment.audience.get("level_reached", {})
    level = reached.get("min")
    return {"level": level} if level and level == reached.get("max") else {}


def enrolled(rt: Runtime, outlook: Outlook) -> Outlook:
    """The same outside a transaction. It writes only when there is an experiment to join."""
    if not outlook.joinable:
        return outlook
    with rt.write(outlook.profile.id, outlook.now) as tx:
        outlook = enrol(tx, outlook.plan, load_profile(tx), outlook.now)
        save_profile(tx, outlook.profile)
    return outlook


def look(rt: Runtime, player_id: str, now: datetime) -> tuple[Outlook, Standing]:
    profile, standing = read_profile(rt, player_id)
    return Outlook(rt.plans.current(), profile, now), standing
