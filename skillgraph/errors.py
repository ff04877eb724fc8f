"""The one exception that the public API raises."""


class SkillgraphError(Exception):
    """The job could not be done. `code` is a stable word for programs; the message is for people."""

    def __init__(self, message: str, code: str = "failed") -> None:
        super().__init__(message)
        self.code = code
