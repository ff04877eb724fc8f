"""`skills.patch`."""

from typing import get_args

from skillgraph.edits.patch import FileStatus, Patch
from skillgraph.output.json import LINE, TEXT, array, envelope, one_of, present, record

_REMARKS = array(record({"path": TEXT, "line": LINE, "quote": TEXT, "reason": TEXT}))
_FILE = record({"path": TEXT, "status": one_of(*get_args(FileStatus))}, {"oldPath": TEXT})
SCHEMA = record(
    {"patch": TEXT, "files": array(_FILE), "reasons": _REMARKS, "unsure": _REMARKS}, {"kept": _REMARKS}
)


def patch_json(patch: Patch) -> str:
    data = {
        "patch": patch.patch,
        "files": [present(path=each.path, status=each.status, oldPath=each.old_path) for each in patch.files],
        "reasons": [each._asdict() for each in patch.reasons],
        "unsure": [each._asdict() for each in patch.unsure],
        "kept": [each._asdict() for each in patch.kept],
    }
    return envelope("skills.patch", data)
