"""Fixtures that drive the built program as a user would."""

import csv
import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace

import pytest

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = Path(os.environ.get("ODDNOTE", ROOT / "build/test/oddnote"))


def read_rows(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


@dataclass
class Scan:
    folder: Path
    stdout: str

    @property
    def rows(self):
        return read_rows(self.folder / "items.csv")

    @property
    def items(self):
        return {row["id"]: row for row in self.rows}

    @property
    def flagged(self):
        return {row["id"] for row in self.rows if row["flagged"] == "true"}

    @property
    def report(self):
        return json.loads((self.folder / "report.json").read_text(encoding="utf-8"))

    def findings(self, kind=None):
        return [row for row in read_rows(self.folder / "findings.csv") if kind in (None, row["kind"])]


@pytest.fixture(autouse=True)
def private_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture(scope="session")
def program():
    return PROGRAM


@pytest.fixture(scope="session")
def run():
    """Runs the program and checks its exit code."""

    def run(*words, code=0, **options):
        command = [PROGRAM, *map(str, words)]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300, **options)
        assert done.returncode == code, done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def scan(run, tmp_path_factory):
    """Scans an input into a new folder, or into `out`."""

    def scan(source, *options, out=None, code=0):
        out = out or tmp_path_factory.mktemp("report")
        return Scan(out, run("scan", source, "--out", out, *options, code=code).stdout)

    return scan


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """The demo collection's `folder`, to be read only, and its planted `faults`."""
    folder = tmp_path_factory.mktemp("collection") / "demo"
    listed = subprocess.check_output(
        [sys.executable, ROOT / "scripts/make_demo.py", folder, "--list"], text=True
    )
    return SimpleNamespace(folder=folder, faults=list(csv.DictReader(listed.splitlines())))
