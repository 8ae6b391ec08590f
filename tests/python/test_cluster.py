"""Scans on a real Dask cluster of separate processes."""

import os
import signal
import tarfile

import oddnote
import pandas as pd
import pytest
from distributed import Client, LocalCluster, SchedulerPlugin


class KillOneWorker(SchedulerPlugin):
    """Kills a worker in the middle of its work, once a few tasks are done."""

    def __init__(self, process_ids):
        self.process_ids, self.finished, self.killed = process_ids, 0, None

    def transition(self, key, start, finish, *args, **kwargs):
        self.finished += finish == "memory"
        if self.finished == 3 and not self.killed:
            self.killed = kwargs["worker"]
            os.kill(self.process_ids[self.killed], signal.SIGKILL)


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture(scope="module")
def local(demo):
    return oddnote.scan(demo.folder, cache=False)


def assert_same(report, expected):
    pd.testing.assert_frame_equal(report.items, expected.items, check_exact=True)
    pd.testing.assert_frame_equal(report.findings, expected.findings, check_exact=True)


def test_a_cluster_gives_the_local_result(client, demo, local):
    assert_same(oddnote.scan(demo.folder, client=client, cache=False), local)
    assert all(client.run(lambda dask_worker: dask_worker.state.executed_count).values())


def test_the_workers_follow_the_options(client, demo):
    options = {"cache": False, "features": "mfcc"}
    folder = demo.folder / "ambient"
    assert_same(oddnote.scan(folder, client=client, **options), oddnote.scan(folder, **options))


def test_a_file_that_the_workers_cannot_see_fails_the_scan(client, demo, monkeypatch):
    monkeypatch.chdir(demo.folder)  # the workers stay where they were
    with pytest.raises(oddnote.Error, match="cannot see"):
        oddnote.scan(["/proc/self/cwd/ambient/take-01.wav"], client=client)


def test_a_worker_killed_among_spans_and_members_changes_nothing(client, demo, tmp_path):
    clips = sorted(demo.folder.glob("*/*.wav"))
    with tarfile.open(tmp_path / "clips.tar.gz", "w:gz", compresslevel=1) as archive:
        for n, clip in enumerate(clips):
            archive.add(clip, f"{n}.wav")
    cells = [{"audio": {"bytes": clip.read_bytes(), "path": f"{n}.wav"}} for n, clip in enumerate(clips[:6])]
    pd.DataFrame(cells).to_parquet(tmp_path / "clips.parquet")
    rows = [
        (f"clips.{'parquet' if n < 6 else 'tar.gz'}/{n}.wav", start, start + 1.5, clip.parent.name)
        for start in (1, 0)
        for n, clip in enumerate(clips)
    ]
    pd.DataFrame(rows, columns=["path", "start", "end", "label"]).to_csv(tmp_path / "spans.csv", index=False)
    expected = oddnote.scan(tmp_path / "spans.csv", cache=False)
    assert expected.items["score"].count() > 1.8 * len(clips)

    scheduler, killer = client.cluster.scheduler, KillOneWorker(client.run(os.getpid))
    scheduler.add_plugin(killer)
    assert_same(oddnote.scan(tmp_path / "spans.csv", client=client, cache=False), expected)
    assert killer.killed and killer.killed not in scheduler.workers
