"""The folder being written, and the record of what was planted in it."""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Fault:
    id: str
    kind: str  # as in findings.csv
    other: str = ""  # the true label of a mislabel, or the original of a repeat


@dataclass
class Collection:
    folder: Path
    faults: list[Fault] = field(default_factory=list)

    def add(self, item: str, content: bytes | str) -> None:
        path = self.folder / item
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)

    def plant(self, fault: Fault, content: bytes | str) -> None:
        self.add(fault.id, content)
        self.faults.append(fault)

    def within(self, name: str) -> "Collection":
        """A sub-folder that is scanned by itself, so that ids start there. Its faults count here too."""
        return Collection(self.folder / name, self.faults)
