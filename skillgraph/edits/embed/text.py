"""What `skills embed` has found or done, for a terminal."""

import shlex
from collections.abc import Sequence

from skillgraph.edits.embed.region import Region
from skillgraph.output.terminal import painter
from skillgraph.wording import count


def regions_text(regions: Sequence[Region], *, check: bool, colour: bool) -> str:
    paint, stale = painter(colour), [region for region in regions if region.stale]
    state = paint("out of date", "red") if check else paint("updated", "green")
    lines = [
        f"{paint(f'{each.path}:{each.line}', 'bold')}: {state}: {paint(each.command, '')}" for each in stale
    ]
    total = count(len(regions), "region")
    if not stale:
        lines.append(paint(f"{total}, none out of date.", "green"))
    elif check:
        files = shlex.join(dict.fromkeys(each.path for each in stale))
        lines.append(paint(f"{len(stale):,} of {total} out of date. Run without --check on {files}.", "bold"))
    else:
        lines.append(paint(f"{len(stale):,} of {total} updated.", "bold"))
    return "\n".join(lines) + "\n"
