"""Lets a bot play many attempts and counts what happened, in memory that does not grow."""

from collections import Counter
from dataclasses import dataclass, field, fields
from typing import Final

from mypy_extensions import i64

from tilefall_rules.bots import Bot
from tilefall_rules.dice import seeded
from tilefall_rules.grid import x_of, y_of
from tilefall_rules.pieces import BLOCKER, CHAIN, COLLECTIBLE, DROP, SPECIALS
from tilefall_rules.play import OUT_OF_MOVES, PLAYING, VOID, WON, Play
from tilefall_rules.swaps import first_cell, second_cell
from tilefall_rules.terms import Terms

NEAR_MISS: Final = 0.1
_OBSTACLES: Final = BLOCKER | CHAIN | COLLECTIBLE | DROP


@dataclass
class Counts:
    """Whole numbers only, so counts add up to the same in any order and any split."""

    runs: int = 0
    voids: int = 0
    timeouts: int = 0
    near_misses: int = 0
    shuffles: int = 0
    moves_played: int = 0
    wins_on_move: dict[int, int] = field(default_factory=dict)  # past the limit too
    stars: dict[int, int] = field(default_factory=dict)
    winning_scores: dict[int, int] = field(default_factory=dict)
    losing_scores: dict[int, int] = field(default_factory=dict)
    unmet_objectives: dict[int, int] = field(default_factory=dict)  # by place in the level's list
    uncleared_cells: dict[int, int] = field(default_factory=dict)  # in losses, by y * width + x

    def add(self, other: "Counts") -> None:
        for each in fields(self):
            mine, theirs = getattr(self, each.name), getattr(other, each.name)
            total = (
                mine + theirs if isinstance(mine, int) else dict(Counter(mine) + Counter(theirs))
            )
            setattr(self, each.name, total)


def run_trials(
    terms: Terms, bot_name: str, seed: str, first: int, count: int, horizon: i64
) -> Counts:
    """Play runs `first` onwards. One that runs out of moves is noted, then goes on to `horizon`."""
    counts = Counts()
    for run in range(first, first + count):
        run_seed = f"{seed}/{run}"
        play = Play(terms, seeded(run_seed), SPECIALS)
        play.deal()
        bot = Bot(bot_name, run_seed)
        _play_on(play, bot)
        _count_ending(play, counts)
        if play.status == OUT_OF_MOVES and horizon > terms.moves:
            play.add_moves(horizon - terms.moves)
            _play_on(play, bot)
        if play.status == WON:
            _bump(counts.wins_on_move, play.moves_used)
        counts.moves_played += play.moves_used
    return counts


def _play_on(play: Play, bot: Bot) -> None:
    while play.status == PLAYING:
        at_ms = play.seq * bot.pace_ms
        if play.is_late(at_ms):
            play.run_out_of_time()
        else:
            swap = bot.pick(play.clearing, play.swaps)
            play.start_action(at_ms)
            play.swap(first_cell(swap), second_cell(swap))


def _count_ending(play: Play, counts: Counts) -> None:
    board, terms = play.board, play.terms
    lost = play.status != WON and play.status != VOID
    counts.runs += 1
    counts.shuffles += play.shuffles
    for cell in terms.cells:
        if lost and (board.ice[cell] or board.pieces[cell] & _OBSTACLES):
            _bump(counts.uncleared_cells, y_of(cell) * terms.width + x_of(cell))
    if play.status == WON:
        _bump(counts.stars, play.stars())
        _bump(counts.winning_scores, _rounded(play.score()))
    elif play.status == VOID:
        counts.voids += 1
    else:
        _bump(counts.losing_scores, _rounded(play.score()))
        counts.timeouts += int(play.timed_out)
        counts.near_misses += int(board.share_left() <= NEAR_MISS + 1e-9)
        for index in range(len(terms.goals)):
            if board.needs(terms.goals[index]):
                _bump(counts.unmet_objectives, index)


def _rounded(score: i64) -> i64:
    """Down to three significant figures, which bounds the number of different scores."""
    unit: i64 = 1
    while score >= 1000 * unit:
        unit *= 10
    return score - score % unit


def _bump(counter: dict[int, int], key: int) -> None:
    counter[key] = counter.get(key, 0) + 1
