"""What a skill takes of a model's context."""

from typing import NamedTuple


class Tokens(NamedTuple):
    """An estimate. The `listing` is in every conversation, and the `body` in those that use the skill."""

    listing: int
    body: int

    def since(self, earlier: "Tokens") -> "Tokens":
        """The change from an earlier estimate."""
        return Tokens(self.listing - earlier.listing, self.body - earlier.body)


class Cost(NamedTuple):
    """An estimate of what is always listed, what is loaded on use, and what is loaded on demand."""

    listing: int = 0
    body: int = 0
    files: int = 0


NO_TOKENS = Tokens(0, 0)


class ListingSize(NamedTuple):
    """The characters that a kit's descriptions take in a runtime. `budget` is the config's, else its own."""

    kit_id: str
    runtime: str
    characters: int
    budget: int | None
