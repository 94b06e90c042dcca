"""Run the command line and the tests that need no Qt on Windows Python, from Linux.

python packaging/wine.py FOLDER                  the main job, then the tests
python packaging/wine.py FOLDER tests/records    only pytest, with these arguments

It needs micromamba, and Debian's wine and binutils-mingw-w64-x86-64. FOLDER keeps Python and its
libraries for the next time.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# Qt does not start under Wine 8, and the checkers have nothing to say about Windows.
UNWANTED = ("pyside6", "shiboken6", "pyqtgraph", "pytest-qt", "mypy", "ruff")
# Pure Python, but published without a wheel.
SOURCE_ONLY = ("odfpy",)
QT_FREE = (
    "--ignore=tests/app",
    "--ignore=tests/test_three_fronts.py",
    "--ignore-glob=*_window.py",
    "-W",
    "ignore:Unknown config option",
)


def main(folder, pytest_arguments):
    python = folder / "python" / "python.exe"
    os.environ.update(
        WINEPREFIX=str(folder / "prefix"),
        WINEDEBUG="-all",
        # Wine's own C runtime lacks functions that numpy calls.
        WINEDLLOVERRIDES="ucrtbase=n,b;mscoree,mshtml=",
        WINEPATH=windows_path(python.parent / "Library" / "bin"),
        KMP_AFFINITY="disabled",
        PYTHONPATH=windows_path(ROOT),
        NUMBA_CACHE_DIR=windows_path(folder / "compiled"),
    )
    set_up(folder, python)
    if not pytest_arguments:
        main_job(python)
    return windows(python, "-m", "pytest", *QT_FREE, *pytest_arguments, cwd=ROOT)


def set_up(folder, python):
    pins = (ROOT / "packaging" / "requirements.txt").read_text()
    stamp = folder / "installed.txt"
    done = stamp.read_text().splitlines() if stamp.exists() else []
    if not python.exists():
        version = f"python={sys.version_info.major}.{sys.version_info.minor}"
        create = ["micromamba", "create", "-y", "-c", "conda-forge", "--platform", "win-64"]
        subprocess.run([*create, "-p", python.parent, version], check=True)
    if not (folder / "prefix").exists():
        subprocess.run(["wine", "winecfg", "-v", "win10"], check=True)
    if not (python.parent / "bcryptprimitives.dll").exists():
        add_random_numbers(python.parent / "bcryptprimitives.dll")
    new = [
        pin for pin in pins.splitlines() if not (pin in done or pin.startswith(("#", *UNWANTED)))
    ]
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--upgrade"]
    pip += ["--no-compile", "--target", python.parent / "Lib" / "site-packages"]
    if wheels := [pin for pin in new if not pin.startswith(SOURCE_ONLY)]:
        subprocess.run([*pip, "--platform=win_amd64", *wheels], check=True)
    if sources := [pin for pin in new if pin.startswith(SOURCE_ONLY)]:
        subprocess.run([*pip, *sources], check=True)
    stamp.write_text(pins)


def add_random_numbers(library):
    """Libraries written in Rust call ProcessPrng. Wine 8 has it only under an older name."""
    exports = library.with_suffix(".def")
    exports.write_text("EXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
    link = ["x86_64-w64-mingw32-ld", "--shared", "--entry=0", exports, "-o", library]
    subprocess.run(link, check=True)


def main_job(python):
    with tempfile.TemporaryDirectory(suffix=" données") as work:
        if windows(python, "-m", "costscreen", "self-test", "--no-window", cwd=work):
            sys.exit("The self-test failed on Windows Python.")


def windows(*command, cwd):
    # Windows Python cannot take over a Linux file or terminal as a stream, so it is given pipes.
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(["wine", *command], cwd=cwd, **pipes) as process:
        while printed := process.stdout.read1():
            sys.stdout.buffer.write(printed)
            sys.stdout.flush()
    return process.returncode


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    sys.exit(main(Path(sys.argv[1]).resolve(), sys.argv[2:]))
