"""The `oddnote` command."""

import os
import signal
import sys

from . import _core


def main() -> int:
    # Python changes how both are handled; the command expects what a shell gives it.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    return _core.run_command([b"oddnote", *map(os.fsencode, sys.argv[1:])])


if __name__ == "__main__":
    sys.exit(main())
