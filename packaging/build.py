"""Build the application for this platform, test it, and pack it for download in dist/.

python packaging/build.py                 all three
python packaging/build.py --folder-only   stop after the self-test

Run it with the Python of .venv, after: pip install -r packaging/requirements-build.txt
docs/installing.md lists the variables that turn signing on.
"""

import argparse
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import signing

from costscreen import __version__

HERE = Path(__file__).resolve().parent
BUILD, DIST = HERE.parent / "build", HERE.parent / "dist"
FOLDER, APP = DIST / "costscreen", DIST / "costscreen.app"


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--folder-only", action="store_true")
    folder_only = parser.parse_args().folder_only
    recipe = [HERE / "costscreen.spec", "--noconfirm", "--workpath", BUILD, "--distpath", DIST]
    subprocess.run([sys.executable, "-m", "PyInstaller", *recipe], check=True)
    if sys.platform == "darwin":
        self_test(APP / "Contents" / "MacOS" / "costscreen")
    else:
        if sys.platform == "win32":
            signing.sign_windows_folder(FOLDER)
        self_test(shutil.which("costscreen", path=FOLDER))
    if not folder_only:
        pack = {"win32": pack_windows, "darwin": pack_mac}.get(sys.platform, pack_linux)
        pack(f"costscreen-{__version__}")


def self_test(program):
    """Outside the checkout and with nothing on the path, so that it can borrow nothing."""
    borrowed = ("PYTHON", "VIRTUAL_ENV", "LD_LIBRARY_PATH", "DYLD_", "QT_PLUGIN_PATH")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(borrowed)}
    with tempfile.TemporaryDirectory() as empty:
        cache = Path(empty, "cache")
        kept |= {"PATH": empty, "NUMBA_CACHE_DIR": str(cache)}
        subprocess.run([program, "self-test"], cwd=empty, env=kept, check=True)
        if not any(cache.rglob("*.nbc")):
            sys.exit("No compiled code was cached, so every run would be as slow as the first.")


def pack_windows(name):
    shutil.make_archive(DIST / f"{name}-windows-portable", "zip", DIST, FOLDER.name)
    usual = Path(os.environ["PROGRAMFILES(X86)"], "Inno Setup 6", "ISCC.exe")
    options = [f"/DVersion={__version__}", f"/DFolder={FOLDER}", f"/O{DIST}"]
    options += [f"/DIcon={BUILD / 'costscreen' / 'costscreen.ico'}", f"/F{name}-windows-setup"]
    if signtool := signing.signtool():
        # Inno Setup signs the uninstaller as well. It writes a quotation mark as $q.
        quoted = " ".join(f"$q{word.replace('$', '$$')}$q" for word in signtool)
        options += ["/DSigned", f"/Ssigntool={quoted} $f"]
    subprocess.run([shutil.which("iscc") or usual, *options, HERE / "costscreen.iss"], check=True)


def pack_mac(name):
    image = DIST / f"{name}-macos-{platform.machine()}.dmg"
    with tempfile.TemporaryDirectory() as contents:
        subprocess.run(["ditto", APP, Path(contents, APP.name)], check=True)
        Path(contents, "Applications").symlink_to("/Applications")
        shutil.copy(APP / "Contents" / "Resources" / "THIRD-PARTY-NOTICES.txt", contents)
        create = ["hdiutil", "create", "-volname", "costscreen", "-format", "ULFO", "-ov"]
        subprocess.run([*create, "-srcfolder", contents, image], check=True)
    signing.sign_and_notarise(image)


def pack_linux(name):
    shutil.make_archive(DIST / f"{name}-linux-{platform.machine()}", "gztar", DIST, FOLDER.name)


if __name__ == "__main__":
    main()
