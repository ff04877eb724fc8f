"""A job of the build: a function with all of its input, so that it can run in any process and be cached."""

import hashlib
import io
import json
import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from skillgraph.files.site_folder import stage_files

# The file and line of a diagram that is shown as its source, and why.
Undrawn = tuple[str, int, str]


class Output(NamedTuple):
    """Files by address, and the digest of a page's search record."""

    files: dict[str, bytes]
    search: str | None = None
    undrawn: tuple[Undrawn, ...] = ()


class Folders(NamedTuple):
    """Where this build writes, and the site that it will update."""

    staging: str
    output: str

    def read(self, address: str) -> bytes:
        """A file of an earlier job, whether this build made it or kept it."""
        staged = Path(self.staging, address)
        return (staged if staged.exists() else Path(self.output, address)).read_bytes()


class Job(NamedTuple):
    """Work for any process: `make(*arguments)`, which depends on nothing else. `address` is a file of it.

    With `reads_site`, `make` is first given the `Folders`, and the arguments hold a digest of all it reads.
    """

    address: str
    make: Callable[..., Output]
    arguments: tuple[Any, ...]
    reads_site: bool = False

    def packed(self) -> tuple[bytes, str]:
        """The job for another process, and a fingerprint of it."""
        buffer = io.BytesIO()
        pickler = pickle.Pickler(buffer, protocol=5)
        pickler.fast = True  # With no memo, equal values give equal bytes however they were made.
        pickler.dump((self.make, self.arguments, self.reads_site))
        packed = buffer.getvalue()
        return packed, hashlib.sha1(packed, usedforsecurity=False).hexdigest()


def run_packed(
    task: tuple[str, bytes, Folders],
) -> tuple[str, dict[str, str], str | None, tuple[Undrawn, ...]]:
    """Run a job that this same build packed, and write its files into the staging folder.

    Gives its address, the checksum of each file that it wrote, and the rest of its output.
    """
    address, packed, folders = task
    make, arguments, reads_site = pickle.loads(packed)
    output: Output = make(folders, *arguments) if reads_site else make(*arguments)
    return address, stage_files(folders.staging, output.files), output.search, output.undrawn


def encoded(text: str) -> bytes:
    """UTF-8, even for the lone surrogates of a file name that is not."""
    return text.encode("utf-8", "replace")


def text_file(address: str, text: str) -> Output:
    """The job that writes a text as it is."""
    return Output({address: encoded(text)})


def data_script(address: str, json_text: str) -> str:
    """A script that hands JSON to `skillgraph.load(address)`."""
    return f"skillgraph.loaded({json.dumps(address)},{json_text});\n"


def data_file(address: str, data: object) -> Output:
    """The job that writes plain data as such a script."""
    return text_file(address, data_script(address, compact_json(data)))


def compact_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
