import pytest

from tests.report.conftest import design_of, designed, frame, residents  # noqa: F401


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COSTSCREEN_HOME", str(tmp_path / "home"))
