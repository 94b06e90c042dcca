"""Watch this process, through Python's audit hook, for network use and for what it writes."""

import os
import sys
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

# A socket must be made, or a name looked up, before anything can be sent.
NETWORK = ("socket.", "urllib.", "http.client.", "webbrowser.")
_watches = []


@dataclass
class Watch:
    network: list = field(default_factory=list)
    written: set = field(default_factory=set)
    # (path, bytes) of each file as it was deleted.
    deleted: list = field(default_factory=list)

    def files(self):
        """(path, bytes) of everything that was written anywhere, even if it has since gone."""
        kept = [(path, path.read_bytes()) for path in sorted(self.written) if path.is_file()]
        return kept + self.deleted

    def hear(self, event, arguments):
        if event.startswith(NETWORK) and event != "socket.gethostname":
            self.network.append(event)
        elif event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR):
            self._wrote(arguments[0])
        elif event == "os.rename":
            self._wrote(arguments[1])
        elif event == "os.remove":
            self._keep([Path(os.fsdecode(arguments[0])).absolute()])
        elif event == "shutil.rmtree":
            self._keep(Path(os.fsdecode(arguments[0])).absolute().rglob("*"))

    def _wrote(self, name):
        if not isinstance(name, int) and "__pycache__" not in os.fsdecode(name):
            self.written.add(Path(os.fsdecode(name)).absolute())

    def _keep(self, paths):
        for path in paths:
            with suppress(OSError):
                self.deleted.append((path, path.read_bytes()))


@cache
def _listen():
    """A hook can never be removed, so there is only ever one."""

    def hook(event, arguments):
        for watch in _watches:
            watch.hear(event, arguments)

    sys.addaudithook(hook)


@contextmanager
def watching():
    _listen()
    _watches.append(watch := Watch())
    try:
        yield watch
    finally:
        _watches.remove(watch)
