"""Small recordings, and the ffmpeg program to put them in other formats."""

import subprocess

import numpy as np
import soundfile

RATE = 22050


def song(seed, seconds=4.0):
    """Plucked notes over a bass and a little hiss; each seed is another tune."""
    rng = np.random.default_rng(seed)
    time = np.arange(int(seconds * RATE)) / RATE
    samples = rng.normal(0, 0.01, time.size) + 0.05 * np.sin(2 * np.pi * rng.uniform(60, 110) * time)
    for start in np.cumsum(rng.uniform(0.1, 0.3, int(seconds * 10))) - 0.1:
        since = time[time >= start][:RATE] - start
        hertz = 220 * 2 ** rng.uniform(0, 2)
        note = sum(np.sin(2 * np.pi * k * hertz * since) / k for k in range(1, 5)) * np.exp(-5 * since)
        samples[np.searchsorted(time, start) :][: note.size] += rng.uniform(0.05, 0.15) * note
    return samples


def save(path, samples, rate=RATE, subtype=None):
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, samples, rate, subtype)
    return path


def album(folder, count=8, first_seed=1000, seconds=4.0):
    for n in range(count):
        save(folder / f"song{n}.wav", song(first_seed + n, seconds))
    return folder


def encode(source, targets):
    """Makes each path of `targets` with its output options, in one run of ffmpeg."""
    words = []
    for target, options in targets.items():
        target.parent.mkdir(parents=True, exist_ok=True)
        words += [*options.split(), target]
    subprocess.run(["ffmpeg", "-nostdin", "-v", "error", "-y", "-i", source, *words], check=True)


def causes(scan, *kinds):
    """The causes found for each file name."""
    found = {}
    for row in scan.findings():
        if row["kind"] in kinds:
            found.setdefault(row["id"].split("/")[-1], []).append(row["cause"])
    return found
