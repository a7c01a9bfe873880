"""The console's Flask app."""

from flask import Flask

from tilefall_kit.peers import Peers
from tilefall_kit.settings import Settings
from tilefall_kit.web.observing import ObservedFlask


def create_console(settings: Settings, peers: Peers) -> Flask:
    return ObservedFlask("console", static_folder=None, root_path="/")
