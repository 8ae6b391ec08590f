"""The browser of the other tests is never a snap."""

import os
import shutil
import subprocess
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[2] / "scripts/find-chromium"


def test_both_forms_of_ubuntus_snap_are_passed_over(tmp_path):
    def install(name, text):
        (tmp_path / name).write_text(f"#!/bin/sh\n{text}\n")
        (tmp_path / name).chmod(0o755)

    def found(**variables):
        return subprocess.check_output([SCRIPT], env={"PATH": str(tmp_path), **variables}, text=True).strip()

    for tool in ("bash", "grep", "readlink"):
        os.symlink(shutil.which(tool), tmp_path / tool)
    install("snap", "")
    (tmp_path / "chromium").symlink_to("snap")
    install("chromium-browser", 'exec /snap/bin/chromium "$@"')
    assert found() == ""
    install("google-chrome", "")
    assert found() == str(tmp_path / "google-chrome")
    assert found(CHROMIUM="/my/browser") == "/my/browser"
