"""Pages that change the game: content, releases, the schedule, experiments and controls."""
