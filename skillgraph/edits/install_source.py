"""Where a CI job gets skillgraph from."""

import json
import re
from contextlib import suppress
from importlib import metadata
from ipaddress import ip_address
from typing import NamedTuple

from skillgraph.errors import SkillgraphError

_DISTRIBUTION = "skillgraph-cli"
_ON_GITHUB = re.compile(
    r"(?:(?:git\+)?(?:https|ssh)://github\.com/|git@github\.com:)?"
    r"(?P<repository>[A-Za-z\d][\w-]*/\w[\w.-]*?)(?:\.git)?/?(?:@(?P<ref>\w[\w./-]*))?",
    re.ASCII,
)
_ADDRESS = re.compile(
    r"(?P<git>git\+)?https://(?P<host>[\w-]+(?:\.[\w-]+)+)(?::\d+)?(?P<path>/[\w.~%/+@-]+)"
    r"(?:#(?:subdirectory|sha256)=[\w./-]+)?",
    re.ASCII,
)
_ADVICE = (
    "Give --source with OWNER/REPO@REF on GitHub, the https address of a git repository or a wheel, "
    f"or {_DISTRIBUTION}==VERSION if your own index has it."
)


class InstallSource(NamedTuple):
    """A `requirement` for pip, and for a commit or tag on GitHub the `action` that a workflow can use."""

    requirement: str
    action: str | None = None
    # Whether the address had a login or a query, either of which may be secret and is left out.
    had_login: bool = False


def install_source(given: str | None) -> InstallSource:
    """The given source, else the one that this copy came from. Raises SkillgraphError if CI cannot use it."""
    written = (_installed_from() if given is None else given).strip()
    if re.fullmatch(rf"{_DISTRIBUTION}==[\w.+]+", written):
        return InstallSource(written.replace("==", "[mermaid]=="))
    address = re.sub(r"(?<=://)[^/]*@|\?[^#]*", "", written)
    had_login = address != written.replace("ssh://git@", "ssh://")
    # With no ref, `tools/skillgraph` is more likely a folder.
    if (found := _ON_GITHUB.fullmatch(address)) and (found["ref"] or ":" in address):
        pin = f"@{found['ref']}" if found["ref"] else ""
        address = f"git+https://github.com/{found['repository']}{pin}"
        action = found["repository"] + pin if pin else None
    elif (found := _ADDRESS.fullmatch(address)) and not _is_local(found["host"].lower()):
        is_archive = found["path"].endswith((".whl", ".tar.gz", ".zip"))
        address, action = address if is_archive or found["git"] else f"git+{address}", None
    else:
        problem = "This copy of skillgraph came from no" if given is None else "That source is no"
        raise SkillgraphError(f"{problem} address that a CI job can reach. {_ADVICE}", "no_source")
    return InstallSource(f"{_DISTRIBUTION}[mermaid] @ {address}", action, had_login)


def _installed_from() -> str:
    """The address in the installer's record, at the very commit. An index leaves no record."""
    try:
        record = json.loads(metadata.distribution(_DISTRIBUTION).read_text("direct_url.json") or "{}")
    except metadata.PackageNotFoundError:
        return ""
    address: str = record.get("url", "")
    if history := record.get("vcs_info"):
        address = f"{history['vcs']}+{address}@{history['commit_id']}"
    return address + (f"#subdirectory={record['subdirectory']}" if "subdirectory" in record else "")


def _is_local(host: str) -> bool:
    with suppress(ValueError):
        return not ip_address(host).is_global
    return host.endswith((".localhost", ".local"))
