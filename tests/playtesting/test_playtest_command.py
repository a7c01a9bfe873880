import re
import signal
import subprocess
import sys

import psutil
import pytest

from tests.playtesting.command import LEVEL, saved, tilefall
from tilefall_rules import parse_level, playtest


def test_the_result_is_the_librarys_whatever_the_number_of_jobs(tmp_path):
    level = saved(tmp_path / "001.toml")
    expected = playtest(parse_level(LEVEL), "skilled", 2500, "x").as_json()

    for jobs in (1, 3):
        flags = ("--bot", "skilled", "--runs", 2500, "--seed", "x", "--jobs", jobs, "--json")
        assert tilefall("playtest", level, *flags).lines == [{"level": str(level), **expected}]


def test_levels_come_in_the_order_given_and_a_folders_by_number(tmp_path):
    paths = [saved(tmp_path / "levels" / name) for name in ("9.toml", "10.toml")]
    saved(tmp_path / "economy.toml", "not a level")
    saved(tmp_path / "levels" / ".9.toml", "an editor's draft")

    result = tilefall("playtest", paths[1], tmp_path, "--runs", 5, "--json")

    assert [line["level"] for line in result.lines] == list(map(str, [paths[1], *paths]))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_a_file_saved_on_windows_plays_the_same(tmp_path, encoding):
    text = LEVEL.replace("Pond", "Étang")
    clean = saved(tmp_path / "a.toml", text)
    other = saved(tmp_path / "b.toml", text.replace("\n", "\r\n"), encoding)

    first, second = tilefall("playtest", clean, other, "--runs", 20, "--json").lines

    assert first == {**second, "level": str(clean)}


def test_every_problem_in_every_file_is_reported_at_once(tmp_path):
    bad = saved(tmp_path / "a.toml", LEVEL.replace("colors", "colrs").replace("= 12", "= 0"))
    binary = saved(tmp_path / "b.toml", "PK\0\0")
    huge = saved(tmp_path / "c.toml", "#" * 300_000)

    result = tilefall("playtest", bad, binary, huge, tmp_path / "missing.toml")

    assert result.status == 1
    assert [line.replace(f"{tmp_path}/", "") for line in result.err.splitlines()] == [
        "a.toml, line 4: unknown key 'colrs'; did you mean colors?",
        "a.toml, line 15: objectives.red must be a whole number from 1 to 10^15, not 0",
        "b.toml: this is not text; save it as UTF-8",
        "c.toml: the file is over 256 KB",
        "missing.toml: cannot be read: No such file or directory",
    ]


@pytest.mark.parametrize("flags", [("--runs", 0), ("--runs", 10**9), ("--jobs", 0), ("--bot", "x")])
def test_a_flag_out_of_range_is_wrong_usage(tmp_path, flags):
    assert tilefall("playtest", saved(tmp_path / "a.toml"), *flags).status == 2


@pytest.mark.parametrize("files", [1, 2])
@pytest.mark.parametrize("red", [1, 12, 9999])
def test_tables_and_the_page_keep_a_designers_text_as_text(tmp_path, files, red):
    name = "[/red] <script>alert(1)</script>"
    level = saved(tmp_path / "a.toml", LEVEL.replace("Pond", name).replace("= 12", f"= {red}"))
    report = tmp_path / "report.html"

    result = tilefall("playtest", *[level] * files, "--runs", 50, "--html", report)

    page = report.read_text()
    rate = playtest(parse_level(level.read_text()), runs=50).win_rate
    assert name in result.out
    assert f"{rate:.1%}" in result.out and f"{rate:.1%}" in page
    assert "<script" not in page and "&lt;script&gt;" in page
    assert not re.search(r"https?:|src=|@import", page)
    assert page.count('class="cell"') == 23 * files


def test_a_report_that_cannot_be_written_is_refused_and_no_level_is_overwritten(tmp_path):
    level = saved(tmp_path / "a.toml")

    assert "cannot be written" in tilefall("playtest", level, "--html", tmp_path / "no/r.html").err
    assert tilefall("playtest", level, "--html", level).status == 1
    assert level.read_text() == LEVEL


@pytest.mark.parametrize(
    ("failing", "written"), [("runner.Runner.reports", False), ("tables.print_results", True)]
)
def test_a_run_that_is_cut_short_leaves_a_whole_report_or_none(
    tmp_path, monkeypatch, failing, written
):
    def cut_short(*_):
        raise SystemExit(1)

    monkeypatch.setattr(f"tilefall.playtesting.{failing}", cut_short)
    report = tmp_path / "report.html"

    tilefall("playtest", saved(tmp_path / "a.toml"), "--runs", 5, "--jobs", 1, "--html", report)

    assert "Pond" in report.read_text() if written else not report.exists()


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_no_worker_outlives_the_command(tmp_path, ending):
    level = saved(tmp_path / "a.toml")
    command = [sys.executable, "-m", "tilefall", "playtest", level, "--jobs=2", "--runs=2000000"]
    # A shell's background job inherits an ignored Ctrl-C, which a terminal's job does not.
    with psutil.Popen(
        command,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert process.stderr.readline().startswith("Played ")
        assert len(process.children()) >= 2

        process.send_signal(ending)

        # The workers share this pipe, so it ends only when they have all gone.
        assert "Traceback" not in process.communicate(timeout=60)[1]
