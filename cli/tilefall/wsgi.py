"""The WSGI application, for `tilefall serve` or any other server.

gunicorn --threads 144 'tilefall.wsgi:create_app("engine")'
"""

from wsgiref.types import WSGIApplication

from tilefall.services import load_service, load_settings
from tilefall_kit.host import Host
from tilefall_kit.logs import configure_logs
from tilefall_kit.settings import SERVICES
from tilefall_kit.waker import Waker
from tilefall_kit.web.front import Front


def create_app(*names: str) -> WSGIApplication:
    """The named services, with /internal for the others to call; or all, and no /internal."""
    settings = load_settings()
    configure_logs(settings.log_level)
    host = Host(settings, load_service)
    host.wake = Waker(host)
    served = [name for name in SERVICES if name in names or not names]
    # A service with no URL is called in this process, so it has to be ready here too.
    local = [name for name in SERVICES if name in served or not settings.url_of(name)]
    host.migrate(local)
    for rt in map(host.runtime, local):
        rt.service.prepare(rt)
    host.follow_plan()
    return front(host, *names)


def front(host: Host, *names: str) -> Front:
    apps: dict[str, WSGIApplication] = {}
    for name in names or (*SERVICES, "console"):
        if name == "console":
            from tilefall_console.app import create_console

            apps[name] = create_console(host.settings, host.peers, host.clock)
        else:
            apps[name] = host.app(name)
    return Front(apps, host.settings.max_requests, internal=bool(names))
