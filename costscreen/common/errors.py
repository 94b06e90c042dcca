"""The one error that is shown to the analyst as it stands."""


class InputError(Exception):
    """Something the analyst can put right. The message names the file, the place and the cure."""
