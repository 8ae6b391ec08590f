"""The features and methods of Lu et al., against librosa, scikit-learn and SciPy."""

import csv
import io

import librosa
import numpy as np
import pytest
import soundfile
from scipy.optimize import minimize
from scipy.special import logsumexp
from scipy.stats import t as student
from sklearn.cluster import KMeans
from sklearn.neighbors import LocalOutlierFactor, NearestNeighbors
from sklearn.preprocessing import scale

RATE = 22050


def block_features(samples):
    frames = {"n_fft": 512, "hop_length": 256}
    spectrum = np.abs(librosa.stft(samples, **frames))
    mel = librosa.feature.melspectrogram(S=spectrum**2, sr=RATE, n_mels=40)
    mfcc = librosa.feature.mfcc(S=librosa.power_to_db(mel, top_db=None), n_mfcc=13)
    return {
        "centroid": librosa.feature.spectral_centroid(S=spectrum, sr=RATE)[0],
        "rolloff": librosa.feature.spectral_rolloff(S=spectrum, sr=RATE)[0],
        "flux": np.linalg.norm(np.diff(spectrum, prepend=spectrum[:, :1]), axis=0) / len(spectrum),
        "zcr": librosa.feature.zero_crossing_rate(samples, frame_length=512, hop_length=256)[0],
        **{f"mfcc{i}": row for i, row in enumerate(mfcc)},
    }


def test_spectral_features_equal_librosas(run, tmp_path):
    times = np.arange(5 * 64 * 256 - 100) / RATE  # five texture windows
    noise = np.random.default_rng(0).normal(size=times.size)
    samples = (0.02 * noise * (1.2 + np.sin(5 * times)) + 0.3 * np.sin(2000 * times**2)).astype(np.float32)
    (tmp_path / "label").mkdir()
    soundfile.write(tmp_path / "label/clip.wav", samples, RATE, subtype="FLOAT")
    (row,) = csv.DictReader(io.StringIO(run("features", tmp_path, "--features", "paper").stdout))
    assert len(row) == 2 + 76
    for name, blocks in block_features(samples).items():
        for inner in (np.mean, np.std):
            for outer in (np.mean, np.std):
                column = f"{name}_{inner.__name__}_{outer.__name__}"
                expected = outer(inner(blocks.reshape(5, 64), axis=1))
                # librosa leaves out the crossing into a block's first sample.
                assert float(row[column]) == pytest.approx(expected, rel=0.01 if name == "zcr" else 0.001), (
                    column
                )
    (narrow,) = csv.DictReader(io.StringIO(run("features", tmp_path, "--features", "mfcc").stdout))
    assert list(narrow)[2:] == [name for name in row if name.startswith("mfcc")]


@pytest.fixture(scope="module")
def blobs(tmp_path_factory):
    """Three overlapping classes: the table, its standardised features and its labels."""
    random = np.random.default_rng(1)
    labels = np.repeat(range(3), 30)
    features = (random.normal(size=(90, 5)) + 2.5 * np.eye(5)[labels]) * [1, 10, 0.1, 3, 1000]
    labels[[0, 40]] = 2
    table = tmp_path_factory.mktemp("blobs") / "table.csv"
    lines = [f"i{i},c{labels[i]},{','.join(map(str, row))}" for i, row in enumerate(features)]
    table.write_text("\n".join(["id,label,a,b,c,d,e", *lines]))
    return table, scale(features), labels


def scores_and_flags(scan, table, method):
    items = scan(table, "--method", method).items
    rows = [items[f"i{i}"] for i in range(len(items))]
    return np.array([float(row["score"]) for row in rows]), np.array(
        [row["flagged"] == "true" for row in rows]
    )


@pytest.mark.parametrize(
    ("method", "oracle"),
    [
        ("knn", lambda rows: NearestNeighbors(n_neighbors=10).fit(rows).kneighbors()[0].mean(axis=1)),
        ("knn:1", lambda rows: NearestNeighbors(n_neighbors=1).fit(rows).kneighbors()[0].mean(axis=1)),
        ("lof", lambda rows: -LocalOutlierFactor(n_neighbors=15).fit(rows).negative_outlier_factor_),
        ("lof:3", lambda rows: -LocalOutlierFactor(n_neighbors=3).fit(rows).negative_outlier_factor_),
    ],
)
def test_neighbour_baselines_equal_scikit_learns(scan, blobs, method, oracle):
    table, features, labels = blobs
    scores, flagged = scores_and_flags(scan, table, method)
    for label in range(3):
        np.testing.assert_allclose(scores[labels == label], oracle(features[labels == label]), atol=1e-4)
    assert set(np.flatnonzero(flagged)) == set(np.argsort(scores)[-5:])


def test_kmeans_equals_scikit_learns(scan, blobs):
    table, features, labels = blobs
    means = np.array([features[labels == label].mean(axis=0) for label in range(3)])
    distances = KMeans(3, init=means, n_init=1, tol=0).fit_transform(features)
    own = distances[range(90), labels]
    distances[range(90), labels] = np.inf
    scores, _ = scores_and_flags(scan, table, "kmeans")
    np.testing.assert_allclose(scores, own / (own + distances.min(axis=1)), atol=1e-4)


def test_robust_logit_finds_the_mode_of_the_papers_posterior(scan, blobs):
    table, features, labels = blobs

    def cost(point):
        slopes, intercepts, errors = point[:10].reshape(5, 2), point[10:12], point[12:].reshape(90, 2)
        logits = np.c_[features @ slopes + intercepts + errors, np.zeros(90)]
        misfit = np.sum(logsumexp(logits, axis=1) - logits[range(90), labels])
        return (
            misfit
            + (10 * np.sum(slopes**2) + 0.01 * np.sum(intercepts**2)) / 2
            - student.logpdf(errors, 4).sum()
        )

    mode = minimize(cost, np.zeros(192), method="L-BFGS-B", options={"ftol": 1e-12}).x
    expected = np.abs(mode[12:]).reshape(90, 2).max(axis=1)
    scores, flagged = scores_and_flags(scan, table, "robust-logit")
    np.testing.assert_allclose(scores, expected, atol=1e-3)
    np.testing.assert_array_equal(flagged, scores > 3 * np.std(scores, ddof=1))
