"""Child processes that never outlive the command that started them."""

import os
import signal
import subprocess
import sys
import threading
import time
from typing import Any

PARENT_VARIABLE = "TILEFALL_PARENT_PID"
GRACE_SECONDS = 15

_NUDGE = signal.SIGURG  # which nothing else here uses, and which is harmless by default


def start(*arguments: str, **options: Any) -> subprocess.Popen[bytes]:
    """Run another `tilefall` command, which stops by itself if this process is killed."""
    environment = {**os.environ, **options.pop("env", {}), PARENT_VARIABLE: str(os.getpid())}
    command = [sys.executable, "-P", "-m", "tilefall", *arguments]
    return subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL, **options)


def stop(child: subprocess.Popen[bytes], grace_seconds: float = GRACE_SECONDS) -> None:
    child.terminate()
    try:
        child.wait(grace_seconds)
    except subprocess.TimeoutExpired:
        child.kill()
        child.wait()


def follow_parent(signal_number: int = signal.SIGTERM) -> None:
    """Signal this process once the one that started it is gone, which SIGKILL gives no word of."""
    if not (parent := os.environ.pop(PARENT_VARIABLE, "")):
        return

    def watch() -> None:
        while os.getppid() == int(parent):
            time.sleep(0.1)
        os.kill(os.getpid(), signal_number)

    threading.Thread(target=watch, name="parent", daemon=True).start()


def hear_signals() -> None:
    """Wake the main thread for a signal that landed on another, as one of two at once may.

    Only the main thread runs handlers, and in a wait with no timeout it would never know.
    """
    heard, tell = os.pipe()
    os.set_blocking(tell, False)
    signal.set_wakeup_fd(tell)
    signal.signal(_NUDGE, lambda *_: None)
    main = threading.get_ident()

    def pass_on() -> None:
        while number := os.read(heard, 1):
            if number[0] != _NUDGE:
                signal.pthread_kill(main, _NUDGE)

    threading.Thread(target=pass_on, name="signals", daemon=True).start()
