from tests.cli.conftest import costs, design, folder, frame  # noqa: F401
