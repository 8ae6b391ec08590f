"""Small collections of clips whose lengths tell them apart."""

import io
import tarfile
from dataclasses import dataclass

import soundfile
import sounds

NAMES = ("bell", "drum", "horn")


@dataclass(frozen=True)
class Clip:
    n: int

    @property
    def label(self):
        return NAMES[self.n % 3]

    @property
    def split(self):
        return "test" if self.n >= 6 else "train"

    @property
    def seconds(self):
        """Its own, so that a report shows which file a row led to."""
        return 0.5 + self.n / 100

    @property
    def bytes(self):
        file = io.BytesIO()
        soundfile.write(
            file, sounds.song(self.n, 1)[: round(self.seconds * sounds.RATE)], sounds.RATE, format="WAV"
        )
        return file.getvalue()


CLIPS = [Clip(n) for n in range(9)]


def shard(path, members):
    with tarfile.open(path, "w") as archive:
        for name, content in members:
            data = content.encode() if isinstance(content, str) else content
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return path


def put(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)


def spelled(pattern, clip):
    hot = ",".join(str(int(clip.label == name)) for name in NAMES)
    return pattern.format(
        n=clip.n + 10,
        label=clip.label,
        split=clip.split,
        k=clip.n % 3,
        fold=clip.n % 2 + 1,
        hot=hot,
        s=clip.seconds,
        end=30 + clip.seconds,
    )


def lay_out(top, files, table="", head="", row=""):
    texts = {}
    for clip in CLIPS:
        for pattern in files.split():
            put(top / spelled(pattern, clip), clip.bytes)
        texts.setdefault(spelled(table, clip), [head] * bool(head)).append(spelled(row, clip))
    for name, lines in texts.items():
        if name:
            put(top / name, "\n".join(lines) + "\n")


def assert_read(result, splits=False):
    read = [
        (round(item["seconds"], 2), item["label"], item["split"] if splits else "")
        for item in result.report["items"]
    ]
    assert sorted(read) == [
        (round(clip.seconds, 2), clip.label, clip.split if splits else "") for clip in CLIPS
    ]
