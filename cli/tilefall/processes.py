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
