"""The tools that a user could pick instead, each as a process of its own: peers.py NAME INPUT."""

import csv
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import suppress
from itertools import combinations
from math import comb
from pathlib import Path
from typing import Any

import numpy as np

CORES = os.cpu_count() or 1
AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY"


def label_probabilities(features: Any, numbers: Any) -> Any:
    """Class probabilities from a cross-validated logistic regression, as in cleanlab's tutorials."""
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import cross_val_predict
    from sklearn.preprocessing import StandardScaler

    scaled = StandardScaler().fit_transform(features)
    return cross_val_predict(LogisticRegression(C=0.1, max_iter=300), scaled, numbers, method="predict_proba")


def label_issues(features: Any, labels: list[str]) -> tuple[Any, Any]:
    """cleanlab's score of each label, where higher is worse, and whether it flags it."""
    from cleanlab.filter import find_label_issues
    from cleanlab.rank import get_label_quality_scores

    numbers = np.unique(labels, return_inverse=True)[1]
    shares = label_probabilities(features, numbers)
    return 1 - get_label_quality_scores(numbers, shares), find_label_issues(numbers, shares, n_jobs=1)


def cleanlab(table: Path) -> None:
    _, *rows = csv.reader(table.read_text().splitlines())
    label_issues(np.array([row[2:] for row in rows], float), [row[1] for row in rows])


def describe(clip: Path) -> Any:
    import librosa
    from librosa import feature

    samples, _ = librosa.load(clip)
    magnitude = abs(librosa.stft(samples))
    bands = librosa.power_to_db(feature.melspectrogram(S=magnitude**2))
    shapes = (feature.spectral_centroid, feature.spectral_bandwidth, feature.spectral_rolloff, feature.rms)
    tracks = [shape(S=magnitude) for shape in shapes]
    tracks += [
        feature.mfcc(S=bands),
        feature.chroma_stft(S=magnitude**2, tuning=0),
        feature.zero_crossing_rate(samples),
    ]
    tempo = feature.tempo(onset_envelope=librosa.onset.onset_strength(S=bands))
    return np.concatenate([tempo, *(stat(track, axis=1) for track in tracks for stat in (np.mean, np.std))])


def librosa_cleanlab(folder: Path) -> None:
    clips = sorted(folder.glob("*/*"))
    with ProcessPoolExecutor(CORES) as pool:
        label_issues(
            np.array(list(pool.map(describe, clips, chunksize=10))), [clip.parent.name for clip in clips]
        )


def decoding(folder: Path) -> None:
    """One ffmpeg process per core decodes its share of the files, and does nothing with the sound."""
    clips = sorted(folder.resolve().rglob("*.mp3"))

    def decode(core: int) -> None:
        playlist = "".join(f"file 'file:{clip}'\n" for clip in clips[core::CORES])
        source = "-protocol_whitelist file,pipe -f concat -safe 0 -i pipe:"
        command = f"ffmpeg -v error -threads 1 {source} -c:a pcm_f32le -f null -"
        subprocess.run(command.split(), input=playlist.encode(), check=True)

    with ThreadPoolExecutor(CORES) as pool:
        list(pool.map(decode, range(CORES)))


def chroma_of(recording: Path) -> Any:
    """Essentia's pitch class profiles, averaged to two a second as in Serrà's papers."""
    from essentia.pytools.spectral import hpcpgram
    from essentia.standard import MonoLoader

    frames = hpcpgram(MonoLoader(filename=str(recording))())
    return frames[: len(frames) // 10 * 10].reshape(-1, 10, 12).mean(axis=1)


def cover_distance(pair: tuple[Any, Any]) -> float:
    from essentia.standard import ChromaCrossSimilarity, CoverSongSimilarity

    return float(CoverSongSimilarity()(ChromaCrossSimilarity()(*pair))[1])


def essentia_covers(recordings: list[Path], sample: int = 12) -> float:
    """The seconds that all pairs would take on all cores, worked out from a sample of the recordings."""
    some = random.Random(1).sample(recordings, sample)
    with ProcessPoolExecutor(CORES) as pool:
        start = time.perf_counter()
        pairs = list(combinations(pool.map(chroma_of, some), 2))
        heard = time.perf_counter()
        list(pool.map(cover_distance, pairs))
        compared = time.perf_counter()
    return (heard - start) * len(recordings) / sample + (compared - heard) * comb(len(recordings), 2) / len(
        pairs
    )


def essentia(folder: Path) -> None:
    """The per-block features of the audio paper, without its statistics and rhythm features."""
    import essentia as core
    from essentia import streaming as es

    for clip in sorted(folder.glob("*/*")):
        pool, loader = core.Pool(), es.MonoLoader(filename=str(clip), sampleRate=22050)
        frames, window, spectrum = es.FrameCutter(frameSize=512, hopSize=256), es.Windowing(), es.Spectrum()
        mfcc = es.MFCC(inputSize=257, sampleRate=22050, highFrequencyBound=11000)
        centroid, rolloff, flux, crossings = es.Centroid(), es.RollOff(), es.Flux(), es.ZeroCrossingRate()
        links = [(loader.audio, frames.signal), (frames.frame, window.frame), (window.frame, spectrum.frame)]
        links += [
            (spectrum.spectrum, sink)
            for sink in (mfcc.spectrum, centroid.array, rolloff.spectrum, flux.spectrum)
        ]
        links += [(frames.frame, crossings.signal), (mfcc.bands, None)]
        results = (mfcc.mfcc, centroid.centroid, rolloff.rollOff, flux.flux, crossings.zeroCrossingRate)
        for source, sink in links + [(result, (pool, str(i))) for i, result in enumerate(results)]:
            source.__rshift__(sink)
        core.run(loader)


def audioflux(folder: Path) -> None:
    """The same features as `essentia`."""
    import audioflux as af
    import soundfile
    from audioflux.type import SpectralDataType, SpectralFilterBankScaleType

    shared = {"radix2_exp": 9, "samplate": 22050, "slide_length": 256, "data_type": SpectralDataType.MAG}
    linear = af.BFT(num=257, scale_type=SpectralFilterBankScaleType.LINEAR, **shared)
    bank = np.random.default_rng(0).random((40, 257), np.float32)  # a product as large as a mel bank's
    shape, cepstrum = af.Spectral(257, linear.get_fre_band_arr()), af.XXCC(40)
    temporal = af.Temporal(frame_length=512, slide_length=256)
    for clip in sorted(folder.glob("*/*")):
        samples = soundfile.read(clip, dtype="float32")[0]
        magnitude = linear.bft(samples, result_type=1)
        shape.set_time_length(magnitude.shape[1])
        cepstrum.set_time_length(magnitude.shape[1])
        for measure in (shape.centroid, shape.rolloff, shape.flux):
            measure(magnitude)
        cepstrum.xxcc(bank @ magnitude, cc_num=13)
        temporal.temporal(samples, has_zcr=True)


def count_notes(file: Path) -> int:
    import symusic

    with suppress(RuntimeError, ValueError):
        return int(symusic.Score(file).note_num())
    return 0


def symusic_parsing(folder: Path) -> None:
    with ProcessPoolExecutor(CORES) as pool:
        print(sum(pool.map(count_notes, sorted(folder.rglob("*.mid")), chunksize=100)))


def lettered(table: Path, letters: str) -> list[tuple[str, str]]:
    """Each row's label, and its sequence with a letter for each token; rare tokens share the last letter."""
    with table.open() as file:
        rows = [(row["label"], row["sequence"].split()) for row in csv.DictReader(file, delimiter="\t")]
    ranked = Counter(token for _, tokens in rows for token in tokens).most_common()
    letter = {token: letters[min(rank, len(letters) - 1)] for rank, (token, _) in enumerate(ranked)}
    return [(label, "".join(letter[token] for token in tokens)) for label, tokens in rows]


def profile_scores(members: list[str]) -> list[float]:
    """Aligns a group, and scores each member in bits against a profile of the others."""
    scores = []
    with tempfile.TemporaryDirectory() as folder:

        def tool(command: str, text: str) -> str:
            Path(folder, "in").write_text(text)
            return subprocess.check_output(command.split(), cwd=folder, text=True)

        records = [f">{i}\n{member}\n" for i, member in enumerate(members)]
        aligned = [">" + row for row in tool("mafft --quiet --text in", "".join(records)).split(">")[1:]]
        for i, record in enumerate(records):
            few_samples = "--EmN 20 --EvN 20 --EfN 20"
            tool(
                f"hmmbuild --cpu 0 --amino {few_samples} --informat afa hmm in",
                "".join(aligned[:i] + aligned[i + 1 :]),
            )
            tool("hmmsearch --cpu 0 --max -T -1000 --tblout hits --tformat fasta hmm in", record)
            hits = [line for line in Path(folder, "hits").read_text().splitlines() if line[0] != "#"]
            scores.append(float(hits[0].split()[5]) if hits else 0.0)
    return scores


def mafft_hmmer(table: Path) -> None:
    groups = defaultdict(list)
    for label, text in lettered(table, AMINO_ACIDS):
        groups[label].append(text)
    with ThreadPoolExecutor(CORES) as pool:
        list(pool.map(profile_scores, [members for members in groups.values() if len(members) > 2]))


if __name__ == "__main__":
    peers = (cleanlab, librosa_cleanlab, decoding, essentia, audioflux, symusic_parsing, mafft_hmmer)
    {peer.__name__: peer for peer in peers}[sys.argv[1]](Path(sys.argv[2]))
