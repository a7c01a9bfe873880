"""The card that explains an obstacle, a special or a booster, once."""

from collections.abc import Iterator

from pygame import FRect

from tilefall_client import Board, Grant, Offer
from tilefall_game.art.palette import NIGHT, SKY
from tilefall_game.screens.dialog import MIDDLE
from tilefall_game.screens.shop import Storefront
from tilefall_game.stage import Stage
from tilefall_game.ui.canvas import box, spread
from tilefall_game.ui.widgets import Ui
from tilefall_game.words import BOOSTERS, CARDS

MARKS = {
    "X": "blocker",
    "$": "collectible",
    "!": "drop",
    "~": "ice",
    "&": "chain",
    "-": "striped",
    "|": "striped",
    "*": "wrapped",
    "@": "bomb",
}
EXAMPLES = {
    "ice": ("R", "R~", "R~~"),
    "chain": ("G", "G&", "G"),
    "blocker": ("X", "X2", "X3"),
    "collectible": ("$",),
    "drop": ("!",),
    "striped": ("B-", "O|"),
    "wrapped": ("R*", "G*"),
    "bomb": ("@",),
}


def topics_on(rows: list[str]) -> Iterator[str]:
    text = "".join(rows)
    return (topic for mark, topic in MARKS.items() if mark in text)


def lesson(topic: str) -> str:
    return f"card_{topic}"


class CardDialog(Storefront):
    """For a booster that the player has run out of, it also sells one."""

    name = "card"
    size = (540, 480)
    ribbon = SKY

    def __init__(self, stage: Stage, topic: str, offer: Offer | None = None) -> None:
        super().__init__(stage)
        self.topic, self._offer = topic, offer
        self.title, self._text = CARDS[topic]
        if offer:
            self.size = (540, 550)
        if not stage.player.knows(lesson(topic)):
            stage.player.learn(lesson(topic))

    def body(self, ui: Ui, panel: FRect) -> None:
        y = panel.top + 158
        if self.topic in BOOSTERS:
            self.halo(ui, (MIDDLE, y), self.topic)
        else:
            self._example(ui, Board([" ".join(EXAMPLES[self.topic])]), y)
        ui.paragraph(self._text, box((MIDDLE, panel.top + 304), 440, 96), 23)
        if self._offer:
            self.price_button(ui, self._offer, box((MIDDLE, panel.bottom - 140), 270, 70))
            self.balances(ui, panel.bottom - 58)
        else:
            self.main_button(ui, panel, "ok", "Got it", self.close)

    def bought(self, grant: Grant) -> None:
        self.stage.speaker.play("reward")
        self.close()

    def _example(self, ui: Ui, row: Board, y: float) -> None:
        ui.slab("flat_card", NIGHT, box((MIDDLE, y), 420, 164))
        for at, x in zip(row, spread(row.width, MIDDLE, 124), strict=True):
            cell = row[at]
            for layer in ("~" * cell.ice, cell.piece, "chain" * cell.chained):
                if layer:
                    ui.picture(layer, (x, y), 116)
