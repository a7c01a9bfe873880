import subprocess
import sys

SIGNAL_ON_ANOTHER_THREAD = """
import signal, sys, threading
from tilefall import processes

processes.hear_signals()
signal.signal(signal.SIGTERM, lambda *_: sys.exit(7))
threading.Timer(0.2, lambda: signal.pthread_kill(threading.get_ident(), signal.SIGTERM)).start()
threading.Event().wait()
"""


def test_a_signal_that_lands_on_another_thread_still_stops_the_process():
    assert (
        subprocess.run([sys.executable, "-c", SIGNAL_ON_ANOTHER_THREAD], timeout=30).returncode == 7
    )
