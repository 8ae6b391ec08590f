"""Many new clips against a collection that is large enough to judge them in rounds."""

import json

import numpy as np
import soundfile

RATE = 8000
PITCHES = {"low": 200, "middle": 600, "high": 1800}


def write_hit(path, pitch, rng):
    time = np.arange(RATE // 6) / RATE
    tone = np.sin(2 * np.pi * pitch * rng.uniform(0.85, 1.15) * time) + 0.5 * rng.normal(size=len(time))
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, 0.2 * tone * np.exp(-rng.uniform(15, 25) * time), RATE)
    return path


def test_a_round_gives_each_upload_the_verdict_that_it_gets_alone(run, tmp_path):
    rng = np.random.default_rng(1)
    for label, pitch in PITCHES.items():
        for n in range(420):
            write_hit(tmp_path / f"hits/{label}/{n}.wav", pitch, rng)
    truths = ["low"] * 14 + ["high"] * 3 + ["middle"] * 12
    files = [write_hit(tmp_path / f"new/{n:02}.wav", PITCHES[truth], rng) for n, truth in enumerate(truths)]

    def check(some, *options, code):
        found = json.loads(
            run("check", *some, "--against", tmp_path / "hits", "--json", *options, code=code).stdout
        )
        return [(item["verdict"], item["suggested_label"]) for item in found]

    together = check(files, "--label", "low", code=1)
    assert [verdict == "ok" for verdict, _ in together] == [truth == "low" for truth in truths]
    assert sum(found == ("mislabel", truth) for found, truth in zip(together, truths, strict=True)) >= 13
    assert check(files[15:16], "--label", "low", code=1) == together[15:16]
    assert check(files, code=0) == [("ok", truth) for truth in truths]
