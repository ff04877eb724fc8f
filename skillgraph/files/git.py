"""Asking git about the past, the remotes and what it tracks. Nothing here writes, or uses the network."""

import os
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from skillgraph.errors import SkillgraphError
from skillgraph.wording import nearest, one_line

_USE_A_FOLDER = "Or give a folder that holds the earlier files."
# A hook gets these for its own repository and folder, so they mislead a git that is started elsewhere.
_HOOK_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR")
# A download can bring its own .git/config, and even listing files starts the program that this key names.
_GIT = ("git", "-c", "core.fsmonitor=")
_SETTINGS = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "LC_ALL": "C"}
_UNTRACKED = ("--others", "--exclude-standard")


class Entry(NamedTuple):
    """A file, symbolic link or submodule of a commit."""

    path: str
    mode: str
    object: str

    @property
    def is_file(self) -> bool:
        return self.mode.startswith("100")

    @property
    def is_link(self) -> bool:
        return self.mode == "120000"

    @property
    def is_submodule(self) -> bool:
        return self.mode == "160000"


class Repository:
    """The repository that holds a folder. Raises SkillgraphError, with what to do, wherever git fails."""

    def __init__(self, folder: Path) -> None:
        self.top = folder
        answer = self._run("rev-parse", "--show-toplevel")
        if b"not a git repository" in answer.stderr:
            message = f"{folder} is not in a git repository, so there is no earlier state to compare it with."
            raise SkillgraphError(
                f"{message} Give a folder that holds the earlier files.", "not_a_repository"
            )
        self.top = Path(os.fsdecode(_output(answer).rstrip(b"\r\n"))).resolve()

    def find(self, ref: str) -> str | None:
        """The commit that a ref names, if any."""
        if ref.startswith(("-", "^")):
            return None
        answer = self._run("rev-parse", "--verify", "--quiet", f"{ref}^{{commit}}")
        return None if answer.returncode else answer.stdout.decode().strip()

    def commit(self, ref: str) -> str:
        if commit := self.find(ref):
            return commit
        known = os.fsdecode(self._run("for-each-ref", "--format=%(refname:short)").stdout).split()
        near = [each for each in known if each.endswith(f"/{ref}")] or nearest(ref, known)
        advice = [f"Did you mean '{near[0]}'?"] if near else []
        if ".." in ref and not ref.startswith("."):
            advice = ["Give one ref, not a range; --merge-base starts from where your branch left it."]
        elif self._is_shallow():
            raise _shallow(" ".join([f"'{ref}' is not in this shallow clone.", *advice]))
        elif not self.find("HEAD"):
            advice = ["The repository has no commit yet."]
        advice = advice or ["Name a branch, tag or commit, and `git fetch` it first if it is remote."]
        raise SkillgraphError(f"'{ref}' is no git ref and no folder. {advice[0]}", "unknown_ref")

    def merge_base(self, ref: str) -> str:
        """The commit at which HEAD's history left that of a ref."""
        if commit := self._run("merge-base", self.commit(ref), "HEAD").stdout.decode().strip():
            return commit
        if self._is_shallow():
            raise _shallow(f"This shallow clone does not reach back to where HEAD left '{ref}'.")
        raise SkillgraphError(f"HEAD and '{ref}' share no history. Leave out --merge-base.", "unknown_ref")

    def has_moved_on(self, commit: str) -> bool:
        """Whether a commit has changes that HEAD lacks. A shallow clone cannot tell."""
        return (
            self._run("merge-base", "--is-ancestor", commit, "HEAD").returncode == 1
            and not self._is_shallow()
        )

    def entries(self, commit: str) -> list[Entry]:
        entries = []
        for record in _output(self._run("ls-tree", "-r", "-z", "--full-tree", commit)).split(b"\0")[:-1]:
            facts, _, path = record.partition(b"\t")
            mode, _, name = facts.decode().split()
            entries.append(Entry(os.fsdecode(path), mode, name))
        return entries

    def files(self, folder: str) -> list[str]:
        """The files that git tracks, and the new ones in one folder that it does not ignore."""
        return [*self._listed(), *self._listed(*_UNTRACKED, "--", f":(literal){folder}")]

    def ignored(self) -> list[str]:
        """The files and folders of the work tree that git ignores."""
        return self._listed(*_UNTRACKED, "--ignored", "--directory")

    def empty_folders(self) -> set[str]:
        """The folders of the work tree in which git sees nothing to track."""
        filled = self._listed(*_UNTRACKED, "--directory", "--no-empty-directory")
        return set(self._listed(*_UNTRACKED, "--directory")).difference(filled)

    def checked_out(self) -> tuple[dict[str, str], set[str]]:
        """By path, the object of each file that is as git wrote it; and what a sparse checkout omits."""
        keys = os.fsdecode(self._run("config", "-z", "--name-only", "--get-regexp", r"^filter\.").stdout)
        # Comparing a file would start its filter, which is a program that the repository's config names.
        off = [word for key in keys.split("\0")[:-1] for word in ("-c", f"{key}=")]
        compare = [] if "=" in keys else ["--modified"]  # `-c` cannot turn off a key with that sign.
        answer = self._run(*off, "ls-files", "-z", "-v", "--stage", "--cached", *compare)
        objects, omitted = {}, set()
        for record in records_in(_output(answer)):
            facts, _, path = record.partition("\t")
            tag, _, name, _ = facts.split()
            if tag == "H" and compare:
                objects[path] = name
            else:  # A modified file is listed a second time.
                objects.pop(path, None)
            if tag in "Ss" and not os.path.lexists(self.top / path):
                omitted.add(path)
        return objects, omitted

    def ignored_in(self, folder: str) -> list[str]:
        """Each ignored file in one folder, and the folders there that hold nothing else."""
        question = (*_UNTRACKED, "--ignored", "--", f":(literal){folder}")
        return [*self._listed(*question), *self._listed("--directory", *question)]

    def ignores_all_of(self, folder: str) -> bool:
        """Whether git sees no file in a folder, and would ignore one of any name."""
        if self._run("check-ignore", "--quiet", "--no-index", f"./{folder}/any-name").returncode:
            return False
        return not self._listed("--cached", *_UNTRACKED, "--", f":(literal){folder}")

    def contents(self, entries: Sequence[Entry]) -> Iterator[bytes]:
        """The content of each entry, one at a time."""
        # Questions come from a file, so that neither pipe can fill while the other is waited for.
        with tempfile.TemporaryFile() as questions:
            questions.write("".join(f"{entry.object}\n" for entry in entries).encode())
            questions.seek(0)
            with subprocess.Popen(
                [*_GIT, "cat-file", "--batch"],
                cwd=self.top,
                env=_environment(),
                stdin=questions,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            ) as process:
                assert process.stdout is not None
                for entry in entries:
                    header = process.stdout.readline().split()
                    if header[1:2] != [b"blob"]:
                        message = (
                            f"This clone lacks the earlier {entry.path}, and skillgraph fetches nothing."
                        )
                        advice = f"Clone without --filter, or check the base out once. {_USE_A_FOLDER}"
                        raise SkillgraphError(f"{message} {advice}", "partial_clone")
                    yield process.stdout.read(int(header[2]))
                    process.stdout.read(1)

    def _listed(self, *arguments: str) -> list[str]:
        return [path.rstrip("/") for path in records_in(_output(self._run("ls-files", "-z", *arguments)))]

    def _is_shallow(self) -> bool:
        return self._run("rev-parse", "--is-shallow-repository").stdout.strip() == b"true"

    def _run(self, *arguments: str) -> "subprocess.CompletedProcess[bytes]":
        try:
            return run_git(self.top, *arguments)
        except FileNotFoundError:
            message = f"Comparing with a ref needs git, which is not on the PATH. Install it. {_USE_A_FOLDER}"
            raise SkillgraphError(message, "no_git") from None


def run_git(folder: Path, *arguments: str, given: str = "") -> "subprocess.CompletedProcess[bytes]":
    """git's answer, with `given` as its input. Raises FileNotFoundError if git is not on the PATH."""
    return subprocess.run(
        [*_GIT, *arguments], cwd=folder, env=_environment(), input=os.fsencode(given), capture_output=True
    )


def tracked_in(folder: Path, name: str = ".") -> list[str] | None:
    """What git tracks in a folder, or under one name there. None if there is no git to ask."""
    try:
        return records_in(run_git(folder, "ls-files", "-z", "--", f":(literal){name}").stdout)
    except FileNotFoundError:
        return None


def remote_url(folder: Path) -> str:
    """The address of the remote `origin`, or of the only one. Empty if there is none."""
    lines = _text(folder, "config", "--local", "--get-regexp", r"^remote\..*\.url$").splitlines()
    remotes = dict(line.partition(" ")[::2] for line in lines)
    return remotes.get("remote.origin.url", next(iter(remotes.values())) if len(remotes) == 1 else "")


def main_branch(folder: Path) -> str:
    """The remote's default branch, else main or master, else the current one. Empty if there is none."""
    usual = ("refs/heads/main", "refs/heads/master")
    return (
        _text(folder, "for-each-ref", "--format=%(symref:lstrip=3)", "refs/remotes/origin/HEAD")
        or _text(folder, "for-each-ref", "--count=1", "--format=%(refname:short)", *usual)
        or _text(folder, "branch", "--show-current")
    )


def _text(folder: Path, *arguments: str) -> str:
    try:
        return run_git(folder, *arguments).stdout.decode(errors="replace").strip()
    except FileNotFoundError:
        return ""


def records_in(output: bytes) -> list[str]:
    """The records that git prints with `-z`."""
    return os.fsdecode(output).split("\0")[:-1]


def _environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _HOOK_VARIABLES} | _SETTINGS


def _output(answer: "subprocess.CompletedProcess[bytes]") -> bytes:
    if answer.returncode:
        raise SkillgraphError(f"git failed: {one_line(answer.stderr.decode(errors='replace'))}", "git_failed")
    return answer.stdout


def _shallow(problem: str) -> SkillgraphError:
    advice = (
        "Fetch the history with `git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'`, "
        "or in GitHub Actions set `fetch-depth: 0` on actions/checkout."
    )
    return SkillgraphError(f"{problem} {advice}", "shallow_clone")
