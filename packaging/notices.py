"""The licence notices of whatever PyInstaller has collected."""

import os
import platform
import re
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

HERE = Path(__file__).resolve().parent
NAME = "THIRD-PARTY-NOTICES.txt"
LICENCE_FILE = re.compile(r"licen[cs]e|copying|copyright|notice", re.IGNORECASE)
PREFACE = """\
costscreen comes with the software listed here, each under its own licence.

Qt, PySide6, shiboken6 and deap are used under the GNU Lesser General Public License, version 3,
and moocore under version 2.1 or later. They are unmodified and are separate files in the
application's folder, which you may replace with other versions. The licences are in full at the
end. The source code of Qt, PySide6 and shiboken6 is at https://download.qt.io/official_releases/,
and that of the others is on the Python Package Index, under the versions below.
"""


def write_notices(collected, folder):
    """`collected` are PyInstaller's entries: (name in the bundle, source file, kind)."""
    sources = {_plain(source): kind for _, source, kind in collected if source}
    packages = {}
    for package in metadata.distributions():
        owned = {_plain(file.locate()) for file in package.files or ()} & sources.keys()
        if owned and package.name != "costscreen":
            packages[package.name.lower()] = package
            sources = {source: kind for source, kind in sources.items() if source not in owned}
    # Its launcher is in each executable.
    packages.update(
        (each.name.lower(), each) for each in metadata.distributions(name="pyinstaller")
    )
    ordered = [packages[name] for name in sorted(packages)]
    system = sorted(Path(source).name for source, kind in sources.items() if kind == "BINARY")
    sections = [
        PREFACE,
        "\n".join(f"{each.name} {each.version}: {_licence_name(each)}" for each in ordered),
        _section("Libraries from Python and the operating system", "\n".join(system)),
        _section(f"Python {platform.python_version()}", _python_licence()),
        *(_section(f"{each.name} {each.version}", _licence_text(each)) for each in ordered),
        *(_section(file.stem, _read(file)) for file in sorted((HERE / "licences").iterdir())),
    ]
    path = folder / NAME
    path.write_text("\n\n".join(sections), "utf-8")
    return path


def _licence_name(package):
    about = package.metadata
    classified = [
        each.rpartition(" :: ")[2]
        for each in about.get_all("Classifier", [])
        if each.startswith("License")
    ]
    first_line = about.get("License", "see below").strip().partition("\n")[0]
    return about.get("License-Expression") or ", ".join(classified) or first_line


def _licence_text(package):
    files = [
        file.locate()
        for file in package.files
        if LICENCE_FILE.search(str(file)) and file.suffix not in (".py", ".pyc")
    ]
    texts = dict.fromkeys(_read(file) for file in files if file.is_file())
    return "\n\n".join(texts) or package.metadata.get("License") or _licence_name(package)


def _python_licence():
    folders = (sysconfig.get_path("stdlib"), sys.base_prefix)
    found = [file for folder in folders for file in Path(folder).glob("LICENSE*.txt")]
    return _read(found[0]) if found else "The Python Software Foundation License, version 2."


def _section(title, text):
    return f"{'=' * 79}\n{title}\n{'=' * 79}\n\n{text.strip()}"


def _read(file):
    return file.read_text("utf-8", "replace")


def _plain(path):
    return os.path.normcase(os.path.normpath(path))
