"""Why a level, an action or a record is refused."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class LevelProblem:
    file: str
    line: int | None
    key: str | None
    cause: str

    def __str__(self) -> str:
        where = self.file if self.line is None else f"{self.file}, line {self.line}"
        return f"{where}: {self.cause}"


class LevelError(ValueError):
    """Holds every problem that was found in a level file."""

    def __init__(self, problems: Iterable[LevelProblem]) -> None:
        self.problems = tuple(problems)
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n".join(str(problem) for problem in self.problems)


class ActionError(ValueError):
    """An action that changed nothing. `code` is stable, and the message is for people."""

    def __init__(self, code: str, detail: str) -> None:
        super().__init__(code, detail)
        self.code = code
        self.detail = detail

    def __str__(self) -> str:
        return self.detail
