"""This checkout, and an earlier commit to measure it against."""

import compileall
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[1]


def check_out(commit: str, folder: Path) -> Path:
    """Both get their byte code now, so that neither is timed while it is made."""
    subprocess.run(["git", "clone", "-q", ROOT, folder], check=True)
    subprocess.run(["git", "checkout", "-q", commit], cwd=folder, check=True)
    for checkout in (folder, ROOT):
        compileall.compile_dir(checkout / "casino", quiet=1)
    return folder
