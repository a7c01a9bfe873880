"""Shows on standard error that long work is moving."""

import sys
import time

_REDRAW_SECONDS = 0.1
_LOG_SECONDS = 3.0


class Progress:
    """One line that rewrites itself on a terminal; elsewhere, a new line every few seconds."""

    def __init__(self, total: int | None = None) -> None:
        self._total = total
        self._done = 0
        self._on_terminal = sys.stderr.isatty()
        self._shown_at = time.monotonic()

    def advance(self, runs: int) -> None:
        self._done += runs
        now = time.monotonic()
        if now - self._shown_at < (_REDRAW_SECONDS if self._on_terminal else _LOG_SECONDS):
            return
        self._shown_at = now
        of_total = f" of {self._total:,} ({self._done / self._total:.0%})" if self._total else ""
        line = f"Played {self._done:,}{of_total} attempts"
        sys.stderr.write(f"\r{line}" if self._on_terminal else f"{line}\n")
        sys.stderr.flush()

    def clear(self) -> None:
        if self._on_terminal:
            sys.stderr.write("\r\x1b[K")
            sys.stderr.flush()
