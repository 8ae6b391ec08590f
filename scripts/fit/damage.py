#!/usr/bin/env python3
"""Plants faults in real recordings, and counts those that a scan finds and the sound clips that it reports.

The limits in src/detect/damage and src/audio/health are fitted so that the first count is high and the
second is zero. To fit one again, move it, build, and run this on recordings of several kinds, each in folders
by label. It needs NumPy, soundfile and the ffmpeg program.
"""

import argparse
import csv
import random
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import soundfile
from numpy.typing import NDArray

Wave = NDArray[np.float64]
Fault = Callable[[Wave, int], Wave]


def clipped(share: float, gain: float = 1) -> Fault:
    return lambda wave, _: gain * np.clip(wave / np.quantile(np.abs(wave[wave != 0]), 1 - share), -1, 1)


def gaps(seconds: float, every: float) -> Fault:
    return lambda wave, rate: wave * ((np.arange(wave.size) / rate + every / 2) % every > seconds)


def stuck(samples: int) -> Fault:
    def fault(wave: Wave, _: int) -> Wave:
        start = int(np.abs(wave[: wave.size // 3]).argmax())
        return np.r_[wave[:start], np.resize(wave[start:][:samples], wave.size - start)]

    return fault


def overwritten(wave: Wave, _: int) -> Wave:
    middle = wave.size // 2
    return np.r_[wave[:middle], np.random.default_rng(0).uniform(-1, 1, 3000), wave[middle + 3000 :]]


def noise(wave: Wave, _: int) -> Wave:
    return np.random.default_rng(0).normal(0, 0.1, wave.size)


# File name: the cause to be found, and the fault.
FAULTS: dict[str, tuple[str, Fault]] = {
    "clipped-10.wav": ("clipped", clipped(0.1)),
    "clipped-20-quieter.wav": ("clipped", clipped(0.2, 0.3)),
    "clipped-20-mp3.mp3": ("clipped", clipped(0.2)),
    "5-ms-gaps.wav": ("dropouts", gaps(0.005, 1)),
    "200-ms-gaps.wav": ("dropouts", gaps(0.2, 3)),
    "200-ms-gaps-mp3.mp3": ("dropouts", gaps(0.2, 3)),
    "stuck-3000.wav": ("stuck", stuck(3000)),
    "stuck-2048-mp3.mp3": ("stuck", stuck(2048)),
    "overwritten.wav": ("overwritten", overwritten),
    "white-noise.wav": ("only_noise", noise),
}


def damage_in(command: str, clips: dict[Path, str], work: Path) -> set[tuple[str, str]]:
    """The file name and cause of each finding, for clips with these labels."""
    with open(work / "clips.csv", "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("path", "label"), *clips.items()])
    scan = [command, "scan", str(work / "clips.csv"), "--out", str(work / "report")]
    subprocess.run(scan, check=True, capture_output=True)
    with open(work / "report/findings.csv", newline="", encoding="utf-8") as file:
        return {
            (Path(row["id"]).name, row["cause"]) for row in csv.DictReader(file) if row["kind"] == "damage"
        }


def plant(clip: Path, fault: Fault, target: Path) -> None:
    channels, rate = soundfile.read(clip, always_2d=True)
    plain = target.with_suffix(".wav")
    soundfile.write(plain, fault(channels.mean(axis=1), rate), rate)
    if plain != target:
        encode = ["ffmpeg", "-nostdin", "-v", "error", "-y", "-i", str(plain), "-b:a", "64k", str(target)]
        subprocess.run(encode, check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--command", default="build/release/oddnote")
    parser.add_argument("--clips", type=int, default=100, help="from each folder; one in ten gets each fault")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    for kind in args.folders:
        paths = sorted(p.resolve() for p in kind.rglob("*") if p.suffix in (".wav", ".ogg", ".mp3", ".flac"))
        paths = random.Random(args.seed).sample(paths, args.clips)
        with tempfile.TemporaryDirectory() as temporary:
            work = Path(temporary)
            alarms = damage_in(args.command, {path: path.parent.name for path in paths}, work)
            print(kind.name, "untouched", len(alarms), sep="\t")
            for name, (cause, fault) in FAULTS.items():
                planted = {path: work / f"{n}-{name}" for n, path in enumerate(paths[::10])}
                for path, target in planted.items():
                    plant(path, fault, target)
                found = damage_in(args.command, {planted.get(p, p): p.parent.name for p in paths}, work)
                hits = sum((target.name, cause) in found for target in planted.values())
                print(kind.name, Path(name).stem, f"{hits} of {len(planted)}", sep="\t")


if __name__ == "__main__":
    main()
