"""The git repository from which a root is installed."""

import re
from typing import NamedTuple

_NAME = r"\w[\w.-]*"
_SHORT = re.compile(rf"(?:github:)?({_NAME}/[\w.-]+)", re.ASCII)
_URL = re.compile(
    rf"(?:(?:git\+)?(?:https?://(?:[^/]*@)?|(?P<ssh>(?:ssh|git)://(?:{_NAME}@)?))|(?P<scp>{_NAME}@))"
    rf"(?P<host>{_NAME}(?::\d+(?=/))?)[/:](?P<path>[\w.~%/+-]+)(?:[#?].*)?",
    re.ASCII,
)
# A password may hold a `/`, so a colon that starts no port opens one too.
_LOGIN = re.compile(r"(?<=://)(?:[^/:@\[]*:(?!\d+(?:/|$)).*@|[^/]*@)|^[\w.%+-]+:[^/@]+@(?=[\w.-]+[/:])")
_SECRET_PARAMETER = re.compile(
    r"(?<=[?&#])[\w.-]*(?:token|secret|passw(?:or)?d|pwd|key|auth|credentials?|sig|signature|jwt)=[^&#]*&?",
    re.IGNORECASE,
)
# Where each forge shows a file of the default branch.
_FILE_VIEWS = {"github.com": "blob/HEAD", "gitlab.com": "-/blob/HEAD", "bitbucket.org": "src/HEAD"}


class Repository(NamedTuple):
    """`address` is OWNER/REPO on GitHub, and elsewhere the `url`. `root` is the root's folder in it."""

    address: str
    url: str
    files_url: str | None = None
    root: str = ""

    @property
    def is_on_github(self) -> bool:
        return self.address != self.url

    @property
    def name(self) -> str:
        """The folder that `git clone` makes."""
        return re.split("[/:]", self.url)[-1].removesuffix(".git")

    def path_to(self, path: str) -> str:
        """A path under the root, from the repository's top."""
        return f"{self.root}/{path}".strip("/")


PLACEHOLDER = Repository("OWNER/REPO", "https://github.com/OWNER/REPO")


def without_credentials(address: str) -> str:
    """An address with no user, password or token."""
    return _SECRET_PARAMETER.sub("", _LOGIN.sub("", address.strip())).rstrip("?&")


def parse_repository(written: str) -> Repository | None:
    """OWNER/REPO, a git URL, or the address of any page of a repository on a forge. No password is kept."""
    short = _SHORT.fullmatch(written.strip())
    found = _URL.fullmatch(f"https://github.com/{short[1]}" if short else written.strip())
    if not found:
        return None
    host, path = found["host"].lower().removeprefix("www."), found["path"].strip("/")
    if host not in _FILE_VIEWS:
        start = found["ssh"] or found["scp"] or ("http://" if "http://" in written else "https://")
        url = f"{start}{found['host']}{':' if found['scp'] else '/'}{path}"
        return Repository(url, url)
    names = path.partition("/-/")[0].split("/")[: None if host == "gitlab.com" else 2]
    path = "/".join(names).removesuffix(".git")
    url = f"https://{host}/{path}"
    files_url = f"{url}/{_FILE_VIEWS[host]}"
    address, url = (path, url) if host == "github.com" else (f"{url}.git", f"{url}.git")
    return Repository(address, url, files_url) if names[1:] else None
