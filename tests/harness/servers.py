"""Throwaway Postgres and Redis servers on loopback."""

import os
import pwd
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import psycopg
import redis

from tilefall.sandbox import free_port
from tilefall_kit.settings import SERVICES


def postgres_programs():
    """The folder with initdb in it. Debian and Homebrew keep it off the PATH."""
    if found := shutil.which("initdb"):
        return Path(found).resolve().parent
    patterns = ("usr/lib/postgresql/*/bin", "opt/homebrew/opt/postgresql*/bin")
    folders = [each for pattern in patterns for each in Path("/").glob(pattern)]
    return max((each for each in folders if (each / "initdb").exists()), default=None)


def wait_for(condition, seconds=60, errors=()):
    deadline = time.monotonic() + seconds
    while True:
        try:
            if result := condition():
                return result
        except errors:
            if time.monotonic() > deadline:
                raise
        assert time.monotonic() < deadline, f"still waiting after {seconds} s"
        time.sleep(0.05)


class Postgres:
    def __init__(self, *settings):
        self.programs = postgres_programs()
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="tilefall-postgres-"))
        # Postgres refuses to run as root.
        user = pwd.getpwnam("nobody") if os.geteuid() == 0 else None
        owner = {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []} if user else {}
        if user:
            os.chown(self.folder, user.pw_uid, user.pw_gid)
        quiet = {"stdout": subprocess.DEVNULL, "cwd": self.folder, **owner}
        initdb = [self.programs / "initdb", "-D", "data", "-U", "tilefall", "-A", "trust"]
        subprocess.run([*initdb, "-E", "UTF8", "--locale=C", "--no-sync"], check=True, **quiet)
        given = ["listen_addresses=127.0.0.1", "unix_socket_directories=", "max_connections=300"]
        options = [part for each in (*given, *settings) for part in ("-c", each)]
        server = [self.programs / "postgres", "-D", "data", "-p", str(self.port), *options]
        self.process = subprocess.Popen(server, stderr=subprocess.DEVNULL, **quiet)
        wait_for(self._connect, errors=psycopg.OperationalError).close()

    def create_databases(self, prefix):
        """One for each service. Returns the value for TILEFALL_DATABASE_URL."""
        with self._connect() as db:
            for service in SERVICES:
                db.execute(f"CREATE DATABASE {prefix}_{service}")
        return f"postgresql://tilefall@127.0.0.1:{self.port}/{prefix}_{{service}}"

    def stop(self):
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()
        shutil.rmtree(self.folder, ignore_errors=True)

    def _connect(self):
        url = f"postgresql://tilefall@127.0.0.1:{self.port}/postgres"
        return psycopg.connect(url, autocommit=True)


class Redis:
    def __init__(self):
        port = free_port()
        self.url = f"redis://127.0.0.1:{port}"
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        with redis.Redis.from_url(self.url) as client:
            wait_for(client.ping, errors=redis.ConnectionError)

    def stop(self):
        self.process.kill()
        self.process.wait()
