# The PyInstaller recipe for every platform. `python packaging/build.py` runs it.

import re
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_dynamic_libs, copy_metadata

ROOT = Path(SPECPATH).parent
sys.path[:0] = [SPECPATH, str(ROOT)]

from icons import write_icon
from notices import write_notices
from signing import mac_identity

from costscreen import __version__

MAC, WINDOWS = sys.platform == "darwin", sys.platform == "win32"
IDENTIFIER = "app.costscreen"
UNUSED_MODULES = [
    # Tools for developers, which the libraries import if they find them.
    *("_pytest", "hypothesis", "mypy", "odf", "pygments", "pytest", "rich", "statsmodels"),
    "tkinter",
    # readline is GPL. Without QtNetwork, Qt reaches nothing but the system's print service.
    *("readline", "PySide6.QtNetwork", "PySide6.QtQml", "PySide6.QtSql", "pyarrow.flight"),
]
UNUSED_FILES = re.compile(
    r"^torch/(test|include|share)/|^torch/bin/(?!torch_shm_manager)|^torch/lib/.*_test\."
    r"|^pyarrow/(include|includes|src|tests)/|arrow(_python)?_flight|^pyarrow/_flight"
    r"|Qt6?(Network|Qml|Quick|Pdf|VirtualKeyboard)|qtuiotouch|qvnc|qpdf|qtvirtualkeyboard"
    r"|^PySide6/(Qt/)?translations/|^(hypothesis|pytest|trove_classifiers)-"
)
COMPILED_MODULES = [
    ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for file in (ROOT / "costscreen").rglob("*.py")
    if re.search(r"^@(kernel|njit)\b", file.read_text("utf-8"), re.MULTILINE)
]

analysis = Analysis(
    [str(ROOT / "packaging" / "entry.py")],
    pathex=[str(ROOT)],
    binaries=collect_dynamic_libs("pypdfium2_raw"),
    datas=[
        (str(ROOT / "resources"), "costscreen/_resources"),
        (str(ROOT / "docs"), "costscreen/_resources/docs"),
        *copy_metadata("moocore"),
        # Each reads its version from a file as it is imported.
        *collect_data_files("pypdfium2", includes=["version.json"]),
        *collect_data_files("pypdfium2_raw", includes=["version.json"]),
        *collect_data_files("shap", includes=["**/*.js", "**/*.png"]),
    ],
    # Imported from compiled code, where PyInstaller cannot see it.
    hiddenimports=["_cffi_backend", "pyreadstat._readstat_writer", "pyreadstat.worker"],
    excludes=UNUSED_MODULES,
    module_collection_mode={
        # Without a source file, numba would start a new cache for each working folder.
        **dict.fromkeys(COMPILED_MODULES, "py"),
        # The LGPL lets people replace these, so they stay plain files.
        "deap": "py",
        "moocore": "py",
    },
)
for table in (analysis.binaries, analysis.datas):
    table[:] = [
        (name, source, kind)
        for name, source, kind in table
        if not UNUSED_FILES.search(Path(source if kind == "SYMLINK" else name).as_posix())
    ]

notices = write_notices([*analysis.pure, *analysis.binaries, *analysis.datas], Path(workpath))
analysis.datas.append((notices.name, str(notices), "DATA"))
icon = str(write_icon(Path(workpath) / ("costscreen.icns" if MAC else "costscreen.ico")))
modules = PYZ(analysis.pure)


def executable(name, console):
    return EXE(
        modules,
        analysis.scripts,
        exclude_binaries=True,
        name=name,
        console=console,
        icon=icon if MAC or WINDOWS else None,
        upx=False,
        codesign_identity=mac_identity(),
        # The hardened runtime would otherwise stop numba from running the code that it compiles.
        entitlements_file=str(ROOT / "packaging" / "entitlements.plist"),
    )


# On Windows a program either has a console or has none. A Mac's one executable serves as both.
executables = [executable("costscreen", console=not MAC)]
if not MAC:
    executables.append(executable("costscreen-window", console=False))
folder = COLLECT(*executables, analysis.binaries, analysis.datas, name="costscreen", upx=False)

if MAC:
    study = f"{IDENTIFIER}.study"
    BUNDLE(
        folder,
        name="costscreen.app",
        icon=icon,
        bundle_identifier=IDENTIFIER,
        version=__version__,
        info_plist={
            "CFBundleVersion": __version__,
            "LSMinimumSystemVersion": "14.0",
            "NSPrincipalClass": "NSApplication",
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "costscreen study",
                    "CFBundleTypeRole": "Editor",
                    "LSHandlerRank": "Owner",
                    "LSItemContentTypes": [study],
                }
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": study,
                    "UTTypeDescription": "costscreen study",
                    "UTTypeConformsTo": ["public.data"],
                    "UTTypeIconFile": "costscreen.icns",
                    "UTTypeTagSpecification": {"public.filename-extension": ["costscreen"]},
                }
            ],
        },
    )
