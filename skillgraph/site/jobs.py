"""A job of the build: a function with all of its input, so that it can run in any process and be cached."""

import hashlib
import io
import os
import pickle
from collections.abc import Callable
from typing import Any, NamedTuple


class Output(NamedTuple):
    """Files by address, and a page's entry in the search index as JSON."""

    files: dict[str, bytes]
    search: str | None = None


class Job(NamedTuple):
    """`make(*arguments)` must depend on nothing else. `address` names the job, and is one of its files."""

    address: str
    make: Callable[..., Output]
    arguments: tuple[Any, ...]

    def packed(self) -> tuple[bytes, str]:
        """The job for another process, and a fingerprint of it."""
        buffer = io.BytesIO()
        pickler = pickle.Pickler(buffer, protocol=5)
        pickler.fast = True  # With no memo, equal values give equal bytes however they were made.
        pickler.dump((self.make, self.arguments))
        packed = buffer.getvalue()
        return packed, hashlib.sha1(packed, usedforsecurity=False).hexdigest()


class Done(NamedTuple):
    """What a job wrote into the staging folder."""

    address: str
    files: list[str]
    search: str | None


def run_packed(task: tuple[str, bytes, str]) -> Done:
    """Run a job that this same build packed, and write its files under a folder."""
    address, packed, folder = task
    make, arguments = pickle.loads(packed)
    output: Output = make(*arguments)
    write_files(folder, output.files)
    return Done(address, list(output.files), output.search)


def write_files(folder: str, files: dict[str, bytes]) -> None:
    for address, content in files.items():
        file = os.path.join(folder, address)
        os.makedirs(os.path.dirname(file), exist_ok=True)
        with open(file, "wb") as stream:
            stream.write(content)


def encoded(text: str) -> bytes:
    """UTF-8, even for the lone surrogates of a file name that is not."""
    return text.encode("utf-8", "replace")


def text_file(address: str, text: str) -> Output:
    """The job that writes a text as it is."""
    return Output({address: encoded(text)})
