"""Failures that a user can fix. Each message names the place, the cause and the fix, and holds no secret."""


class HansangError(RuntimeError):
    """The command line prints these as one line. The server hides the message of all but built-in kinds of error."""


class SettingsError(HansangError):
    """A setting or an option is wrong."""


class DocumentError(HansangError):
    """A file can't be turned into passages."""


class NoTextError(DocumentError):
    """A file was read to its end, and gave no text."""


class CollectionError(HansangError):
    """A collection can't be found, opened, written or searched."""


class MenuError(HansangError):
    """A menu can't be read, or is ambiguous."""


class ModelError(HansangError):
    """A chat or embedding model failed."""


class ScenarioError(HansangError):
    """A scenario is mistaken."""


class FormatError(HansangError):
    """Stored data was written by a later release."""
