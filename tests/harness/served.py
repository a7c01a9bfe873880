"""Servers on a real port: a world in this process, or `tilefall serve` in another."""

import os
import signal
import subprocess
import threading
from contextlib import contextmanager, suppress

import urllib3
from werkzeug.serving import WSGIRequestHandler, make_server

from tests.harness.servers import wait_for
from tilefall import processes
from tilefall.sandbox import free_port


class _Quiet(WSGIRequestHandler):
    def log(self, *_):
        pass


@contextmanager
def serving(app):
    """Yields the URL of any WSGI app, such as world.app or a stand-in for a store."""
    server = make_server("127.0.0.1", 0, app, threaded=True, request_handler=_Quiet)
    thread = threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True)
    thread.start()
    try:
        yield f"http://127.0.0.1:{server.port}"
    finally:
        server.shutdown()
        thread.join()


class Served:
    """`tilefall serve` with its worker, in a process group of its own. Use it in a `with`."""

    def __init__(self, data, *arguments, env=None):
        self.data = data
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = data.with_name(f"{data.name}-{self.port}.log")
        self._arguments = ["serve", *map(str, arguments), f"--port={self.port}", f"--data={data}"]
        self._env = env or {}

    def start(self):
        with self.log.open("wb") as log:
            self.process = processes.start(
                *self._arguments, stdout=log, stderr=log, env=self._env, start_new_session=True
            )
        wait_for(lambda: self.process.poll() is not None or self.url in self.log.read_text())
        assert self.process.poll() is None, self.log.read_text()
        return self

    def kill(self):
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        wait_for(lambda: free_port(self.port) == self.port)

    def get(self, path, **options):
        return urllib3.request("GET", self.url + path, retries=False, timeout=30, **options)

    __enter__ = start

    def __exit__(self, *_):
        self.kill()


def tilefall(*arguments, **options):
    """Run the command to its end, as a user would."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    process = processes.start(*map(str, arguments), **pipes, **options)
    try:
        out, err = process.communicate(timeout=300)
    finally:
        process.kill()
    assert "Traceback" not in err, err
    return subprocess.CompletedProcess(arguments, process.returncode, out, err)
