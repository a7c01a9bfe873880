"""Keeps a form from saving over what someone else saved after it was opened.

The form carries a fingerprint of what it showed. After a refusal it carries the present one, so
that saving again is a choice to replace the other person's work.
"""

import hashlib

from flask import request

from tilefall_console import backend
from tilefall_console.operate.pages import pages
from tilefall_kit.jsons import Json, canonical
from tilefall_kit.problems import Problem


@pages.app_template_filter()
def fingerprint(stored: Json | None) -> str:
    return hashlib.sha256(canonical(stored)).hexdigest()[:16] if stored else ""


def being_edited(route: str, key: str) -> Json | None:
    """None if it was deleted while its form was open, which must not lose what was typed."""
    try:
        stored: Json = backend.get(route, key)
    except Problem as problem:
        if problem.status == 404 and request.method == "POST":
            return None
        raise
    return stored


def require_as_seen(stored: Json | None, kind: str) -> None:
    if fingerprint(stored) != request.form.get("seen", ""):
        what, then = ("changed", "replace their version") if stored else ("deleted", "make it anew")
        detail = f"Someone {what} this {kind} after you opened it, so nothing was saved."
        raise Problem(409, "stale_edit", f"{detail} What you typed is below. Save again to {then}.")
