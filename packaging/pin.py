"""Write requirements.txt from pyproject.toml, for every platform and Python from 3.11.

python packaging/pin.py              pin what is new, and keep the other pins
python packaging/pin.py --upgrade    move every pin to its latest release
"""

import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
REQUIREMENTS = ROOT / "packaging" / "requirements.txt"
TORCH = "torch==2.13.0"
# torch pins these itself, and its CPU build does without them.
GPU_PACKAGES = ("nvidia-", "cuda-", "triton=")
HEADING = "# Written by `python packaging/pin.py`. Edit pyproject.toml, not this file.\n"


def main(arguments):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        venv.create(folder, with_pip=True)
        python = folder / ("Scripts" if os.name == "nt" else "bin") / "python"
        subprocess.run([python, "-m", "pip", "install", "--quiet", "uv"], check=True)
        constraints, pins = folder / "constraints.txt", folder / "pins.txt"
        constraints.write_text(TORCH)
        pins.write_text(REQUIREMENTS.read_text())
        resolve = [python, "-m", "uv", "pip", "compile", ROOT / "pyproject.toml", "--extra=dev"]
        resolve += ["--universal", "--python-version=3.11", "--no-header", "--no-annotate"]
        subprocess.run([*resolve, "-q", "-c", constraints, "-o", pins, *arguments], check=True)
        lines = pins.read_text().splitlines(keepends=True)
    kept = (line for line in lines if not line.startswith(GPU_PACKAGES))
    REQUIREMENTS.write_text(HEADING + "".join(kept), newline="\n")


if __name__ == "__main__":
    main(sys.argv[1:])
