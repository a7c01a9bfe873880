import csv
import gzip
import io
import re
from pathlib import Path

import pytest
from flask import Flask

import tilefall_console
from tests.console.history import PAGES, small_game
from tilefall_console import forms
from tilefall_console.downloads import csv_download
from tilefall_kit.problems import Problem
from tilefall_kit.transports import Reply


def test_the_policy_allows_nothing_inline_and_no_other_host(visit):
    for path in ("/console/", "/console/sign-in", "/console/nowhere"):
        policy = visit().get(path).headers["Content-Security-Policy"]
        sources = {source for rule in policy.split("; ") for source in rule.split()[1:]}
        assert {s for s in sources if not s.startswith("'sha256-")} == {"'self'", "'none'"}
        assert "script-src 'self';" in policy


def test_no_template_has_what_the_policy_would_block_or_turns_escaping_off():
    forbidden = r'<script(?![^>]* src=)|<style|\sstyle="|\son[a-z]+="|\|\s*safe\b|autoescape'
    templates = list(Path(tilefall_console.__file__).parent.rglob("*.html"))
    assert templates
    for template in templates:
        assert not re.search(forbidden, template.read_text()), template


def test_plotly_comes_from_the_console_compressed_and_is_kept(visit):
    visitor = visit(None)
    folder = re.search(r'"(/console/static/\w+)/', visitor.get("/console/sign-in").html)[1]

    answer = visitor.client.get(f"{folder}/plotly.min.js", headers={"Accept-Encoding": "gzip"})

    assert b"plotly.js v" in gzip.decompress(answer.data)[:100]
    assert "immutable" in answer.headers["Cache-Control"]
    assert "Set-Cookie" not in answer.headers
    assert visitor.get("/console/static/older/console.css").headers["Cache-Control"] == "no-store"
    assert visitor.get(f"{folder}/../app.py").status == 404


def test_the_consoles_address_works_without_its_last_slash(visit):
    assert visit().get("/console").path == "/console/"


def test_every_link_on_a_report_leads_to_a_page(sqlite_world, visit):
    small_game(sqlite_world)
    sqlite_world.player().win(1)
    variants = [{"name": "a"}, {"name": "b"}]
    sqlite_world.staff().post("/liveops/v1/experiments", {"key": "gate", "variants": variants})
    visitor, paths = visit(), set()
    for page in (*PAGES, "/console/results?experiment=gate"):
        paths |= set(re.findall(r'<a [^>]*href="(/[^"?#]*)"', visitor.get(page).html))
    assert {"/console/content/levels/2", "/console/experiments/manage/gate"} <= paths
    assert [path for path in sorted(paths) if visitor.get(path).status != 200] == []


def test_health_needs_no_sign_in(visit):
    health = visit(None).get("/console/healthz").json
    assert health == {"status": "ok", "service": "console", "sandbox": True}


def test_a_proxys_error_page_counts_as_a_service_that_is_down(sqlite_world, visit):
    visitor, peers = visit(), sqlite_world.host.peers
    carry, gateway = peers.transport, Reply(502, {"content-type": "text/html"}, b"<h1>Bad</h1>")
    peers.transport = lambda call: gateway if call.service == "engine" else carry(call)

    page = visitor.get("/console/replays/x")

    assert page.status == 503 and "The engine service is not answering" in page.text


@pytest.mark.parametrize("typed", ["=1+1", "+1", "-1+1", "@SUM(A1)", "  =1", "\t1", "\r=1", "＝1"])
def test_text_that_a_spreadsheet_would_run_is_marked_as_text(typed):
    data = csv_download("t", [typed, "n"], [[typed, -5]]).data.decode("utf-8-sig")
    rows = list(csv.reader(io.StringIO(data, newline="")))
    assert rows == [[f"'{typed}", "n"], [f"'{typed}", "-5"]]


def test_a_downloads_name_cannot_break_its_header():
    header = csv_download('a"\r\nb/é', [], []).headers["Content-Disposition"]
    assert header == 'attachment; filename="a-b-.csv"'


@pytest.mark.parametrize(
    ("typed", "number"),
    [("", None), (" 12 ", 12), ("1,000", 1000), ("1\u00a0000", 1000), ("3.0", 3), ("-4", -4)],
)
def test_numbers_are_read_as_people_type_them(typed, number):
    with Flask("test").test_request_context(query_string={"n": typed}):
        assert forms.whole_number("n") == number


@pytest.mark.parametrize("typed", ["1.5", "1,5", "1.000", "ten", "1e3", "9" * 5000])
def test_a_number_that_is_unclear_is_refused(typed):
    with Flask("test").test_request_context(query_string={"n": typed}), pytest.raises(Problem):
        forms.whole_number("n")
