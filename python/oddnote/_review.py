"""The review page, served from this process or standing by itself."""

from __future__ import annotations

import atexit
import html
import threading
from dataclasses import dataclass
from pathlib import Path

from . import _core


def _frame(height: int, attribute: str, value: str) -> str:
    style = f"width: 100%; height: {height:d}px; border: 0"
    content = f'{attribute}="{html.escape(value)}"'
    return f'<iframe title="oddnote" style="{style}" allow="autoplay" {content}></iframe>'


class Review:
    """A running review server. It stops at `close`, at the end of a `with` block, or with the process."""

    def __init__(self, server: _core.Server, folder: Path, height: int) -> None:
        self.address = server.address
        """With the token that every request needs."""
        self.folder = folder
        """Where the report and its `verdicts.csv` are."""
        self.height = height
        self._server = server
        self._closed = threading.Event()
        atexit.register(self.close)

    @property
    def closed(self) -> bool:
        return self._closed.is_set()

    def close(self) -> None:
        self._closed.set()
        self._server.close()
        atexit.unregister(self.close)

    def wait(self) -> None:
        """Serves until Ctrl-C, which a script needs in order to stay alive."""
        try:
            self._closed.wait()
        except KeyboardInterrupt:
            self.close()

    def __enter__(self) -> Review:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Review at {self.address}, with its verdicts in {self.folder}>"

    def _repr_html_(self) -> str:
        link = f'<a href="{html.escape(self.address)}" target="_blank">Open in a tab of its own</a>'
        where = f"Verdicts go to <code>{html.escape(str(self.folder))}</code>."
        return f"{_frame(self.height, 'src', self.address)}<p>{link}. {where}</p>"


@dataclass(frozen=True, repr=False)
class Page:
    """The text of `report.html`, for a notebook to show."""

    text: str
    height: int

    def _repr_html_(self) -> str:
        return _frame(self.height, "srcdoc", self.text)
