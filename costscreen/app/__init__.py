"""The window: a thin front over a Study."""

from collections.abc import Sequence


def main(arguments: Sequence[str] = ()) -> int:
    """Open the window, with the study or records that `arguments` name. Returns the exit status."""
    from costscreen.app.launch import launch

    return launch(arguments)
