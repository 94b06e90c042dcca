"""Install the last commit as a wheel and from a git URL, outside the checkout, and use each.

Run it with the Python of .venv, whose libraries are borrowed so that none is downloaded again.
"""

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MAIN_JOB = (
    "example --out .",
    "design synthetic-records.xlsx --costs costs.csv --index-above 0.21 --effort quick --out out",
    "apply out/screen.json synthetic-records.xlsx --out results.csv",
)
OWN_MANUAL = (
    "import sys; from costscreen.app.shell.help import manual_pages; "
    "assert manual_pages()[0].is_relative_to(sys.prefix)"
)


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        url = f"git+{folder.as_uri()}/clone"
        subprocess.run(["git", "clone", "--quiet", ROOT, folder / "clone"], check=True)
        # By way of the source distribution, so that it is tried too.
        pack = [sys.executable, "-m", "hatchling", "build", "-t", "sdist", "-d", folder]
        subprocess.run(pack, cwd=folder / "clone", check=True)
        build = [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "--no-build-isolation"]
        subprocess.run([*build, "-w", folder, *folder.glob("*.tar.gz")], check=True)
        for title, source in (("wheel", next(folder.glob("*.whl"))), ("git URL", url)):
            # One place for both, so that the second finds the code that the first compiled.
            install_and_use(source, folder / "work", folder / "compiled")
            shutil.rmtree(folder / "work")
            print(f"The {title} works.", flush=True)


def install_and_use(source, folder, cache):
    venv.create(folder / "venv")
    paths = sysconfig.get_paths("venv", {"base": folder / "venv"})
    # A folder named in a .pth file has its own .pth files ignored, so the checkout stays unseen.
    Path(paths["purelib"], "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    python, program = (Path(paths["scripts"], name) for name in ("python", "costscreen"))
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    environment["NUMBA_CACHE_DIR"] = str(cache)

    def run(*command):
        subprocess.run(command, cwd=folder, env=environment, check=True)

    pip = ["-m", "pip", "install", "-q", "--no-deps", "--no-build-isolation", "--ignore-installed"]
    run(python, *pip, source)
    run(python, "-c", OWN_MANUAL)
    for command in MAIN_JOB:
        run(program, *command.split())


if __name__ == "__main__":
    main()
