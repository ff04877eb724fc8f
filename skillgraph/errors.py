"""The one exception that the public API raises."""


class SkillgraphError(Exception):
    """The job could not be done. `code` is a stable word for programs; the message is for people."""

    def __init__(self, message: str, code: str = "failed") -> None:
        super().__init__(message)
        self.code = code


def require_format(format: str, known: tuple[str, ...]) -> None:
    """Raise unless a renderer was asked for one of its formats."""
    if format not in known:
        raise SkillgraphError(
            f"Unknown format '{format}'. The formats are {', '.join(known)}.", "unknown_format"
        )
