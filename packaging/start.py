"""Set up costscreen in .venv, then start it. It needs nothing but Python 3.11 or later.

python packaging/start.py               open the window
python packaging/start.py design ...    any other arguments go to costscreen
python packaging/start.py test          run every check and test
"""

import ctypes
import hashlib
import os
import platform
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
SCRIPTS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = SCRIPTS / ("python.exe" if os.name == "nt" else "python")
REQUIREMENTS = ROOT / "packaging" / "requirements.txt"
# Two lines: the folder that was set up, and a digest of what was installed.
STAMP = VENV / "costscreen-set-up.txt"

# What Qt loads from the system on Linux, with the Debian package that holds each.
QT_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-shape.so.0": "libxcb-shape0",
}
CHECKS = (
    ("ruff", "check", "."),
    ("ruff", "format", "--check", "."),
    ("mypy",),
    ("lint-imports",),
    ("pytest", "-n", "2"),
)


def main(arguments):
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("costscreen needs Python 3.11 or later. Install it from python.org.")
    if (sys.platform, platform.machine()) == ("darwin", "x86_64"):
        sys.exit("The libraries need a Mac with Apple silicon, and a Python that is built for it.")
    testing = arguments[:1] == ["test"]
    opens_window = not arguments or Path(arguments[0]).suffix.lower() == ".costscreen"
    if sys.platform == "linux" and (testing or opens_window):
        install_system_packages(missing_libraries(), testing and not shutil.which("soffice"))
    set_up()
    if testing:
        return run_checks(arguments[1:])
    # Ctrl-C is for costscreen to handle, so wait while it does.
    signal.signal(signal.SIGINT, lambda number, frame: None)
    return subprocess.call([PYTHON, "-m", "costscreen", *arguments])


def set_up():
    pins = REQUIREMENTS.read_bytes() + (ROOT / "pyproject.toml").read_bytes()
    wanted = [str(ROOT), hashlib.sha256(pins).hexdigest()]
    done = STAMP.read_text("utf-8").splitlines() if STAMP.exists() else []
    if done == wanted and PYTHON.exists():
        return
    # An environment holds its own path, so it does not survive a move.
    moved = bool(done) and done[0] != wanted[0]
    if moved or not (PYTHON.exists() and shutil.which("pip", path=SCRIPTS)):
        step(
            "Making .venv",
            [sys.executable, "-m", "venv", "--clear", VENV],
            "On Debian or Ubuntu, run: sudo apt-get install python3-venv",
        )
    pip = [PYTHON, "-m", "pip", "install", "--disable-pip-version-check"]
    cure = "Check the internet connection and the free disk space, then run this again."
    step("Installing the libraries (a few minutes, once)", [*pip, "-r", REQUIREMENTS], cure)
    step("Installing costscreen", [*pip, "--quiet", "--no-deps", "--editable", ROOT], cure)
    step(
        "Compiling the methods, so that the first run is quick",
        [PYTHON, "-m", "costscreen.study.warm_up"],
        "The message above says why.",
    )
    STAMP.write_text("\n".join(wanted), "utf-8")


def step(title, command, cure):
    say(f"{title}...")
    # Standard output is kept for costscreen's own results.
    if subprocess.call(command, stdout=sys.stderr):
        sys.exit(f"{title} failed. {cure}")


def run_checks(pytest_arguments):
    failed = []
    for tool, *options in CHECKS:
        say(" ".join([tool, *options]))
        extra = pytest_arguments if tool == "pytest" else []
        if subprocess.call([SCRIPTS / tool, *options, *extra], cwd=ROOT):
            failed.append(" ".join([tool, *options]))
    say(f"Failed: {'; '.join(failed)}" if failed else "Every check passed.")
    return 1 if failed else 0


def missing_libraries():
    missing = []
    for library in QT_LIBRARIES:
        try:
            ctypes.CDLL(library)
        except OSError:
            missing.append(library)
    return missing


def install_system_packages(libraries, libreoffice):
    """Install them where no password is needed; otherwise say how, and carry on."""
    if not libraries and not libreoffice:
        return
    office = ["libreoffice-calc"] if libreoffice else []
    if shutil.which("apt-get"):
        packages = [QT_LIBRARIES[library] for library in libraries] + office
        install = ["apt-get", "install", "-y", "--no-install-recommends", *packages]
        commands = [["apt-get", "update"], install]
    elif shutil.which("dnf"):
        commands = [["dnf", "install", "-y", *(f"{name}()(64bit)" for name in libraries), *office]]
    else:
        say(f"Install these with your package manager: {', '.join(libraries + office)}")
        return
    if not run_as_administrator(commands):
        advice = " && ".join(f"sudo {shlex.join(command)}" for command in commands)
        say(f"Some system packages are missing. To install them, run:\n    {advice}")


def run_as_administrator(commands):
    prefix = [] if os.geteuid() == 0 else ["sudo", "--non-interactive"]
    if prefix and not shutil.which("sudo"):
        return False
    quiet = ["env", "DEBIAN_FRONTEND=noninteractive"]
    # Only the last command counts: an update fails if any one of the system's sources does.
    statuses = [subprocess.call([*prefix, *quiet, *each], stdout=sys.stderr) for each in commands]
    return statuses[-1] == 0


def say(text):
    print(text, file=sys.stderr, flush=True)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit("Stopped. Run this again to carry on.")
