"""The other tests pass by finding nothing. These show that there is something they would find."""

import socket
import tempfile
import zipfile
from pathlib import Path

from reportlab.pdfgen.canvas import Canvas

from tests.privacy.planted import leaks, markers_in, planted_records
from tests.privacy.watching import watching


def test_a_socket_is_noticed_before_it_is_used():
    with watching() as watch:
        socket.socket().close()
    assert watch.network == ["socket.__new__"]


def test_a_temporary_file_is_read_before_it_goes():
    with watching() as watch, tempfile.TemporaryDirectory() as folder:
        Path(folder, "draft").write_text("Zyxwort", "utf-16")
    assert list(leaks(watch.files()).values()) == [["zyxwort"]]


def test_markers_are_found_in_packed_files(tmp_path):
    row = " ".join(planted_records().loc[0, ["Resident ID", "Name"]])
    with zipfile.ZipFile(tmp_path / "packed", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("member", f"{row} " * 20)
    page = Canvas(None, pageCompression=1)
    page.drawString(10, 10, row)
    for content in ((tmp_path / "packed").read_bytes(), page.getpdfdata()):
        assert markers_in(content) == set(row.lower().split())
