"""Content releases, the schedule, experiments and staff."""
