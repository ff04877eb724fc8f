"""What a skill takes of a model's context."""

from typing import NamedTuple


class Tokens(NamedTuple):
    """An estimate. The `listing` is in every conversation, and the `body` in those that use the skill."""

    listing: int
    body: int

    def since(self, earlier: "Tokens") -> "Tokens":
        """The change from an earlier estimate."""
        return Tokens(self.listing - earlier.listing, self.body - earlier.body)


NO_TOKENS = Tokens(0, 0)
