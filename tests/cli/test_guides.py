"""Follows the README and each guide as a reader would, and compares what happens with what they show.

A `console` block holds commands after `$ `, each with all that it prints; `...` stands for a part of a line,
or by itself for any lines. A command may fail only if `echo $?` follows. A `pycon` block is a doctest. A
table headed "Search for | Press" is carried out on the page of the last `oddnote review`.
"""

import doctest
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/guides/*.md"))]
STEP = re.compile(
    r"^```console\n(?P<console>.*?)^```$"
    r"|^```pycon\n(?P<pycon>.*?)^```$"
    r"|^\| Search for \| Press \|(?P<keys>.*?)\n$",
    re.MULTILINE | re.DOTALL,
)


def shows(shown, printed):
    lines = (
        r"(?:.*\n)*" if line == "..." else ".*".join(map(re.escape, line.split("..."))) + r" *\n"
        for line in shown.splitlines()
    )
    return re.fullmatch("".join(lines), printed) is not None


class Reader:
    def __init__(self, serve, browser):
        self.serve, self.browser = serve, browser
        self.server = None
        self.names = {}
        self.status = 0

    def console(self, block):
        for step in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
            command, shown = step.split("\n", 1)
            assert self.status == 0 or command == "echo $?", f"the command before `{command}` failed"
            printed = self.run(command)
            assert shows(shown, printed), f"$ {command}\n{printed}"
        assert self.status == 0

    def run(self, command):
        match shlex.split(command):
            case ["cd", folder]:
                os.chdir(folder)
                return ""
            case ["oddnote", "review", folder]:
                self.server = self.serve(folder)
                return self.server.address + "\n"
        script = f"(exit {self.status}); {command}"
        done = subprocess.run(
            ["bash", "-c", script], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=300
        )
        self.status = done.returncode
        return done.stdout

    def pycon(self, block):
        test = doctest.DocTestParser().get_doctest(block, self.names, "guide", None, 0)
        result = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(test, clear_globs=False)
        assert result.attempted > 0 and result.failed == 0
        self.names = test.globs

    def keys(self, table):
        steps = re.findall(r"^\| `(.+?)` \| `(\w)` \|", table, re.MULTILINE)
        assert steps
        page = self.browser.new_page()
        page.goto(self.server.address + "#review")
        for words, key in steps:
            page.get_by_label("Search").fill(words)
            page.keyboard.press("Enter")
            expect(page.locator("#detail")).to_contain_text(words)
            with page.expect_response(lambda answer: answer.request.method == "POST") as saved:
                page.keyboard.press(key.lower())
            assert saved.value.ok
        page.close()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_what_the_page_shows_is_what_happens(page, program, serve, browser, tmp_path, monkeypatch):
    commands = tmp_path / "bin"
    commands.mkdir()
    (commands / "oddnote").symlink_to(program.resolve())
    (commands / "python3").symlink_to(sys.executable)
    (tmp_path / "scripts").symlink_to(ROOT / "scripts")
    monkeypatch.setenv("PATH", str(commands), prepend=os.pathsep)
    monkeypatch.chdir(tmp_path)

    reader = Reader(serve, browser)
    steps = list(STEP.finditer(page.read_text(encoding="utf-8")))
    assert steps
    for step in steps:
        getattr(reader, step.lastgroup)(step[step.lastgroup])


@pytest.mark.parametrize(
    ("shown", "same"),
    [("a 1\nb\n", True), ("a ...\n...\n", True), ("...\nb\n", True), ("a 1\n", False), ("a ...\n", False)],
)
def test_only_dots_stand_for_what_is_left_out(shown, same):
    assert shows(shown, "a 1\nb\n") == same
