"""The one error that is shown to the analyst as it stands."""


class InputError(Exception):
    """Something the analyst can put right. The message names the file, the place and the remedy.

    `option` is the remedy on the command line, which only the command line shows.
    """

    def __init__(self, message: str, option: str = "") -> None:
        super().__init__(message)
        self.option = option

    @property
    def with_option(self) -> str:
        return f"{self} ({self.option})" if self.option else str(self)
