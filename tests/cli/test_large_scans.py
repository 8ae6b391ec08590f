"""A large scan keeps its entries and features in the temporary folder, which must change no result."""

import json
import subprocess

import numpy as np
import pytest
from sounds import RATE, save

COUNT, SECONDS = 20_100, 0.1
FILES = ("items.csv", "findings.csv", "report.json", "report.html")
VERDICTS = "id,verdict,new_label\nc5,drop,\nc6,keep,\nc7,relabel,tone0\nc1001,drop,\n"


@pytest.fixture(scope="module")
def clips(tmp_path_factory):
    """Spans of ten recordings. In each thousand, one label is wrong, one is missing, and one clip a copy."""
    folder, rng = tmp_path_factory.mktemp("many"), np.random.default_rng(1)
    time = np.arange(int(SECONDS * RATE)) / RATE
    lines, each = ["id,path,start,end,label,split"], COUNT // 10
    for take in range(10):
        sounds = []
        for n in range(take * each, (take + 1) * each):
            pitches = 300 * 2 ** (n % 4) * rng.uniform(1, 1.3, 3)
            tone = np.sin(2 * np.pi * np.outer(pitches, time)).sum(0) + rng.normal(0, 0.5, time.size)
            sounds.append(sounds[-4] if n % 1000 == 1 and n > 1 else 0.1 * tone * np.exp(-20 * time))
            label = "" if n % 1000 == 2 else f"tone{(n + 2 * (n % 1000 == 0)) % 4}"
            start = (n - take * each) * SECONDS
            span = f"{start:.1f},{start + SECONDS:.1f}"
            lines.append(f"c{n},{take}.wav,{span},{label},{'test' if n % 7 == 0 else 'train'}")
        save(folder / f"{take}.wav", np.concatenate(sounds))
    (folder / "clips.csv").write_text("\n".join(lines) + "\n")
    (folder / "verdicts-given.csv").write_text(VERDICTS)
    save(folder.parent / "upload.wav", sounds[-1])
    return folder


def test_a_scan_that_uses_the_disk_equals_one_that_cannot(clips, program, run, scan, tmp_path, monkeypatch):
    source, verdicts = clips / "clips.csv", ("--verdicts", clips / "verdicts-given.csv")
    scratch = tmp_path / "scratch"
    monkeypatch.setenv("TMPDIR", str(scratch))
    in_memory = scan(source, *verdicts)
    assert {f"c{n}" for n in range(0, COUNT, 1000)} <= in_memory.flagged
    assert len(in_memory.findings("repeat")) >= 19 and in_memory.findings("leak")

    scratch.mkdir()
    trace = ["strace", "-f", "--seccomp-bpf", "-e", "trace=unlink,unlinkat"]
    command = [*trace, program, "scan", source, *verdicts, "--out", tmp_path / "report"]
    calls = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert calls.count(f"{scratch}/oddnote-") == 2 and not list(scratch.iterdir())
    for name in FILES:
        assert (tmp_path / "report" / name).read_bytes() == (in_memory.folder / name).read_bytes(), name

    def check(report):
        words = (clips.parent / "upload.wav", "--label", "tone1", "--against", report, "--json")
        return json.loads(run("check", *words, code=1).stdout)

    saved = (tmp_path / "report/.oddnote-index").stat()
    answer = check(tmp_path / "report")
    assert {finding["kind"] for finding in answer[0]["findings"]} == {"mislabel", "repeat"}
    assert answer == check(in_memory.folder)
    assert (tmp_path / "report/.oddnote-index").stat().st_size >= saved.st_size > 1000 * COUNT
