"""Times oddnote beside its peers, and at scale. Prints Markdown table rows."""

import argparse
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import inputs
import peers
import queries
from timing import BUILD, Cost, measure, peer, planted_f1, python, python_scan, scan

WORK = BUILD.parent / "bench"
OUT = WORK / "report"


def made(name: str, make: Callable[..., None], *arguments: object) -> Path:
    """An input, made once and kept in the build folder."""
    path, mark = WORK / name, WORK / f"{name}.made"
    if not mark.exists() or mark.read_text() != repr(arguments):
        make(path, *arguments)
        mark.write_text(repr(arguments))
    return path


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def versus(job: str, name: str, theirs: Cost, ours: Cost, wrapped: Cost | None = None) -> None:
    through_python = f"{wrapped.seconds:.3g} s ({theirs.seconds / wrapped.seconds:.2f})" if wrapped else ""
    row(job, f"{name}: {theirs.seconds:.3g} s", ours, f"{theirs.seconds / ours.seconds:.2f}", through_python)


def audio(args: argparse.Namespace) -> None:
    wavs = made("wav", inputs.wav_clips, args.audio.resolve())
    mp3s = made("mp3", inputs.mp3_clips, wavs)
    count = len(list(wavs.glob("*/*")))
    cold = scan(wavs, OUT, "--no-cache")
    versus(
        f"{count} WAV clips",
        "librosa + cleanlab",
        peer("librosa_cleanlab", wavs),
        cold,
        python_scan(wavs, OUT),
    )
    versus(f"{count // 5} MP3 clips", "decoding alone", peer("decoding", mp3s), scan(mp3s, OUT, "--no-cache"))
    scan(wavs, OUT, XDG_CACHE_HOME=str(WORK / "cache"))
    versus(
        "The WAV clips, warm cache",
        "the cold scan",
        cold,
        scan(wavs, OUT, XDG_CACHE_HOME=str(WORK / "cache")),
    )
    ours = measure(BUILD / "oddnote", "features", wavs, "--features", "paper", "--threads", 1, "--no-cache")
    for name in ("essentia", "audioflux"):
        versus("The paper's features, one core", name, peer(name, wavs), ours)
    row(
        "A three-hour recording",
        "",
        scan(made("long.wav", inputs.long_recording, wavs), OUT, "--no-cache"),
        "",
        "",
    )


def notes(args: argparse.Namespace) -> None:
    """Many brief MP3 files, beside FFmpeg's program and beside oddnote's own decoder with no analysis."""
    job = f"{len(list(args.notes.rglob('*.mp3')))} brief MP3 clips"
    ours, wrapped = scan(args.notes, OUT, "--no-cache"), python_scan(args.notes, OUT)
    versus(job, "FFmpeg, decoding alone", peer("decoding", args.notes), ours, wrapped)
    versus(job, "its own decoder alone", measure(BUILD / "bench/bench_decode", args.notes), ours, wrapped)


def covers(args: argparse.Namespace) -> None:
    recordings = sorted(args.covers.glob("*.mp3"))
    listing = WORK / "covers.txt"
    listing.write_text("".join(f"{recording.resolve()}\n" for recording in recordings))
    versus(
        f"{len(recordings)} recordings, `--versions`",
        "Essentia",
        Cost(peers.essentia_covers(recordings), 0),
        scan(listing, OUT, "--versions", "--no-cache"),
        python_scan(listing, OUT, versions=True),
    )


def scores(args: argparse.Namespace) -> None:
    versus(
        f"{len(list(args.scores.rglob('*.mid')))} MIDI files",
        "symusic, parsing alone",
        peer("symusic_parsing", args.scores),
        scan(args.scores, OUT, "--no-cache"),
        python_scan(args.scores, OUT),
    )


def cleaning(_: argparse.Namespace) -> None:
    """What follows a scan of 10,000 brief clips, and the same scan from a zip, each beside that scan."""
    table, cache = made("hits10000.csv", inputs.short_clips, 10_000), {"XDG_CACHE_HOME": str(WORK / "cache")}
    folder, clean = table.with_suffix(""), WORK / "clean.csv"
    archive = made("hits.zip", inputs.zipped, table)
    zipped, zipped_python = scan(archive, OUT, "--no-cache"), python_scan(archive, OUT)
    whole = scan(table, OUT, "--no-cache")
    versus("The clips from a zip", "the scan", whole, zipped, zipped_python)
    scan(table, OUT, **cache)
    versus(
        "`export --flags`",
        "the scan",
        whole,
        measure(BUILD / "oddnote", "export", OUT, "--flags", "--out", clean),
    )
    for count in (1, 100):
        files = sorted(folder.rglob("*.wav"))[:count]
        command = (BUILD / "oddnote", "check", *files, "--against", OUT, "--fail-on", "unreadable")
        code = "oddnote.check(sys.argv[2:], against=sys.argv[1])"
        versus(
            f"`check` of {count}",
            "the scan",
            whole,
            measure(*command, **cache),
            python(code, OUT, *files, **cache),
        )


def checks(args: argparse.Namespace) -> None:
    """One query among a tenth of a collection and among all of it, and a rescan."""
    if args.scores:
        queries.time_one_check(row, args.scores, OUT)
    sheets = [made(f"sheets{n}.tsv", queries.sheet_table, n) for n in (4000, 40_000)]
    queries.time_queries(row, "a sheet among 4,000 and 40,000", sheets, queries.new_sheets(), OUT)
    hits = [made(f"hits{n}.csv", inputs.short_clips, n) for n in (10_000, 100_000)]
    clips = queries.new_clips(hits[0].with_suffix(""))
    queries.time_queries(row, "5 s among 10,000 and 100,000 brief clips", hits, clips, OUT)
    queries.time_rescan(row, hits[1], OUT)


def shards(_: argparse.Namespace) -> None:
    sizes = (100_000, 1_000_000)
    tenth, whole = (scan(made(f"shards{n}", inputs.tar_shards, n), OUT, "--no-cache") for n in sizes)
    row("100,000 and a million clips in tar shards", tenth, whole, f"{whole.seconds / tenth.seconds:.1f}")


def features(args: argparse.Namespace) -> None:
    table = args.features or made("features.csv", inputs.feature_table, 1000, 10)
    versus(table.name, "cleanlab", peer("cleanlab", table), scan(table, OUT), python_scan(table, OUT))


def sequence_tables(args: argparse.Namespace) -> list[Path]:
    return args.sequences or [made("tunes.tsv", inputs.sequence_table, 400)]


def sequences(args: argparse.Namespace) -> None:
    table = sequence_tables(args)[0]
    theirs = peer("mafft_hmmer", table)
    for method in ("auto", "ensemble"):
        ours = scan(table, OUT, "--method", method)
        versus(
            f"{table.name}, `{method}`", "MAFFT + HMMER", theirs, ours, python_scan(table, OUT, method=method)
        )


def kernel(args: argparse.Namespace) -> None:
    """parasail's time is that of its fastest mode with the right scores, less the cost of calling it."""
    import parasail

    letters = "ABCDEFGHIJKLMNOPQRSTUVWX"
    matrix = parasail.matrix_create(letters, 10, -10)

    def all_pairs(align: Callable[..., parasail.Result], texts: list[str]) -> tuple[float, int]:
        start, total = time.perf_counter(), 0
        for i, query in enumerate(texts):
            profile = parasail.profile_create_16(query, matrix)
            total += sum(align(profile, target, 8, 4).score for target in texts[:i])
        return time.perf_counter() - start, total

    for table in sequence_tables(args):
        texts = [text for _, text in peers.lettered(table, letters)][:400]
        (WORK / "letters.txt").write_text("\n".join(texts))
        ours, total = map(
            float, subprocess.check_output([BUILD / "bench/bench_kernel", WORK / "letters.txt"]).split()
        )
        calls = all_pairs(parasail.nw_scan_profile_16, ["A"] * len(texts))[0]
        modes = [
            all_pairs(mode, texts) for mode in (parasail.nw_scan_profile_16, parasail.nw_striped_profile_16)
        ]
        theirs = min(seconds for seconds, score in modes if score == total) - calls
        row(
            f"Alignment kernel, {table.name}",
            f"parasail: {theirs:.3g} s",
            f"{ours:.3g} s",
            f"{theirs / ours:.2f}",
            "",
        )


def scale(_: argparse.Namespace) -> None:
    makers: dict[str, Callable[[int], Path]] = {
        "Rows of 160 features, 10 labels": lambda n: made(f"few{n}.csv", inputs.feature_table, n, 10),
        "Rows of 160 features, 20 to a label": lambda n: made(
            f"many{n}.csv", inputs.feature_table, n, n // 20
        ),
        "Melodies, 10 to a label": lambda n: made(f"tunes{n}.tsv", inputs.sequence_table, n),
        "Clips of 0.25 s, 20 labels": lambda n: made(f"hits{n}.csv", inputs.short_clips, n),
    }
    for job, make in makers.items():
        runs = [(scan(make(n), OUT, "--no-cache"), planted_f1(OUT)) for n in (1000, 10_000, 100_000)]
        row(
            job,
            *(f"{cost}, F1 {f1:.2f}" for cost, f1 in runs),
            f"{runs[2][0].seconds / runs[1][0].seconds:.1f}",
        )


def million(_: argparse.Namespace) -> None:
    tenth, whole = (scan(made(f"few{n}.csv", inputs.feature_table, n, 10), OUT) for n in (100_000, 1_000_000))
    row("A million rows", tenth, f"{whole}, F1 {planted_f1(OUT):.2f}", f"{whole.seconds / tenth.seconds:.1f}")


def extremes(_: argparse.Namespace) -> None:
    for job, shape in {
        "One group of 5,000": (5000, 5000, 60),
        "50 of 10,000 symbols": (50, 10, 10_000),
    }.items():
        cost = scan(made(f"shape{shape[0]}.tsv", inputs.sequence_table, *shape), OUT)
        row(job, f"{cost}, F1 {planted_f1(OUT):.2f}")


def main() -> None:
    jobs = {
        job.__name__: job
        for job in (
            audio,
            notes,
            covers,
            scores,
            cleaning,
            checks,
            shards,
            features,
            sequences,
            kernel,
            scale,
            million,
            extremes,
        )
    }
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    parser.add_argument("jobs", nargs="*", help=f"any of {', '.join(jobs)} (default: all)")
    parser.add_argument("--audio", type=Path, help="a labelled folder of 30 s clips; the audio job needs it")
    parser.add_argument("--notes", type=Path, help="a labelled folder of brief MP3 clips, for the notes job")
    parser.add_argument("--covers", type=Path, help="a folder of MP3 recordings, for the covers job")
    parser.add_argument("--scores", type=Path, help="a labelled folder of MIDI files, for the scores job")
    parser.add_argument("--features", type=Path, help="a CSV of id, label and numbers (default: generated)")
    parser.add_argument(
        "--sequences", type=Path, action="append", help="a TSV; may repeat (default: generated)"
    )
    args = parser.parse_args()
    possible = [
        name for name in jobs if name not in ("audio", "notes", "covers", "scores") or getattr(args, name)
    ]
    chosen = args.jobs or possible
    if set(chosen) - set(possible):
        parser.error("name known jobs, and give the folder that the audio, notes, covers or scores job needs")
    WORK.mkdir(exist_ok=True)
    for name in chosen:
        jobs[name](args)


if __name__ == "__main__":
    main()
