"""Times `oddnote review` on a report of 100,000 clips: bench/review.py [ITEMS].

Sixty clips of half a minute are scanned, and their report is multiplied, so no large collection is needed.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import soundfile
from playwright.sync_api import Page, sync_playwright
from timing import BENCH, BUILD

RATE = 44100
CLIPS = 60
LABELS = 100
STEPS = 30
# Milliseconds from each key to the moment at which sound runs, and to that at which its verdict shows.
STOPWATCH = """
  Object.assign(window, { sounded: [], saved: [] });
  addEventListener("keydown", (event) => (window.pressed = event.timeStamp), true);
  const play = HTMLMediaElement.prototype.play;
  HTMLMediaElement.prototype.play = function () {
    const playing = play.call(this);
    playing.then(() => sounded.push(performance.now() - pressed), () => {});
    return playing;
  };
"""
WATCH_PROGRESS = """() => {
  const progress = document.getElementById("progress");
  let shown = progress.textContent;
  new MutationObserver(() => {
    if (progress.textContent !== shown) saved.push(performance.now() - pressed);
    shown = progress.textContent;
  }).observe(progress, { childList: true });
}"""


def large_report(work: Path, count: int) -> Path:
    rng = np.random.default_rng(1)
    (work / "clips").mkdir()
    for i in range(CLIPS):
        tone = 0.2 * np.sin(np.arange(30 * RATE) * rng.uniform(0.02, 0.2))
        soundfile.write(work / f"clips/{i}.flac", tone[:, None] + rng.normal(0, 0.02, (len(tone), 2)), RATE)
    folder = work / "report"
    scan = [BUILD / "oddnote", "scan", work / "clips", "--out", folder, "--no-cache", "--select", "damage"]
    subprocess.run(scan, check=True, stdout=subprocess.DEVNULL)

    report = json.loads((folder / "report.json").read_text())
    clips, names = report["items"], [f"label-{i:03}" for i in range(LABELS)]
    items = []
    for i in range(count):
        label = names[i * LABELS // count]
        item = {
            "id": f"{label}/artist-{i // 10:05}/track-{i:06}.flac",
            "label": label,
            "note": "",
            "rows": [i + 1],
        }
        item |= {"score": round(rng.random(), 6), "flagged": i % 20 == 19, "content": rng.bytes(16).hex()}
        item |= {"artist": f"artist-{i // 10:05}", "position": rng.normal(size=2).round(4).tolist()}
        items.append(clips[i % CLIPS] | item | {"rank": i % (count // LABELS) + 1})
    findings = []
    for item in items[19::20]:
        other = names[rng.integers(LABELS)]
        near = [
            {"id": items[j]["id"], "label": other, "similarity": 0.8} for j in rng.integers(count, size=5)
        ]
        finding = {"id": item["id"], "kind": "mislabel", "cause": "fits-another", "label": item["label"]}
        finding |= {"other_label": other, "reason": f"It fits '{other}' better.", "related": near}
        findings.append(finding | {"suggestions": [{"label": other, "probability": 0.9}]})
    labels = [
        {"label": item["label"], "medium": "audio", "typical": [items[first + j]["id"] for j in range(3)]}
        for first, item in list(enumerate(items))[:: count // LABELS]
    ]
    (folder / "report.json").write_text(
        json.dumps(report | {"items": items, "findings": findings, "labels": labels})
    )
    return folder


def seconds_to_show(page: Page, address: str, selector: str) -> float:
    page.goto("about:blank")
    start = time.perf_counter()
    page.goto(address, wait_until="commit")
    page.wait_for_selector(selector)
    return time.perf_counter() - start


def cpu_seconds(pid: int) -> float:
    user, system = Path(f"/proc/{pid}/stat").read_text().split()[13:15]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def spread(milliseconds: list[float]) -> str:
    return f"median {statistics.median(milliseconds):.0f} ms, worst {max(milliseconds):.0f} ms"


def main() -> None:
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 100_000
    with tempfile.TemporaryDirectory() as work, sync_playwright() as playwright:
        folder = large_report(Path(work), count)
        found = subprocess.check_output([BENCH.parent / "scripts/find-chromium"], text=True).strip()
        page = playwright.chromium.launch(executable_path=found or None).new_page()
        page.add_init_script(STOPWATCH)
        command = [BUILD / "oddnote", "review", folder, "--no-open"]
        start = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout and server.stderr
                address = server.stdout.readline().strip()
                server.stderr.readline()
                print(f"The server has read {count:,} items: {time.perf_counter() - start:.2f} s")
                loaded = cpu_seconds(server.pid)
                print(f"The overview is usable: {seconds_to_show(page, address, '.card'):.2f} s")
                print(f"The queue is usable: {seconds_to_show(page, address + '#review', '.play'):.2f} s")
                page.evaluate(WATCH_PROGRESS)
                page.keyboard.press("a")
                for step in range(1, STEPS + 1):
                    page.wait_for_timeout(1000)
                    page.keyboard.press("k")
                    page.wait_for_function(f"() => sounded.length > {step} && saved.length >= {step}")
                print("The next finding sounds:", spread(page.evaluate("sounded.slice(1)")))
                print("A verdict is on disk and shown:", spread(page.evaluate("saved")))
                step_cpu = 1000 * (cpu_seconds(server.pid) - loaded) / STEPS
                print(f"The server's CPU time: {loaded:.2f} s to start, {step_cpu:.0f} ms for each finding")
                peak = Path(f"/proc/{server.pid}/status").read_text().split("VmHWM:")[1].split()[0]
                print(f"The server's peak memory: {int(peak) / 1024:.0f} MB")
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
