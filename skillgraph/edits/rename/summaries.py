"""The ids in saved results of `skills usage`, which follow a rename so that no part loses its counts."""

import re
from collections.abc import Iterable, Mapping

from skillgraph.edits.patch import Changes, Edit
from skillgraph.edits.rename.places import apart
from skillgraph.model.document import Document

_IS_USAGE = re.compile(r'"kind"\s*:\s*"skills\.usage"')
_STRING = re.compile(r'"((?:[^"\\]|\\.)*+)"')


def follow_in_summaries(changes: Changes, documents: Iterable[Document], ids: Mapping[str, str]) -> None:
    """Give each summary the new `ids`, in place of any other change or remark."""
    texts = {e.path: e.text for e in documents if e.path.endswith(".json") and _IS_USAGE.search(e.text)}
    followed = (
        Edit(path, match.start(1), match[1], ids[match[1]])
        for path, text in texts.items()
        for match in _STRING.finditer(text)
        if match[1] in ids
    )
    changes.edits = apart([*(each for each in changes.edits if each.path not in texts), *followed])
    changes.unsure = [each for each in changes.unsure if each.path not in texts]
