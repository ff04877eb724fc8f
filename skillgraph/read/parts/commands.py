"""Commands: prompts that a user runs by name."""

from collections.abc import Iterator

from skillgraph.model import paths
from skillgraph.read.kits.layout import Layout, PartFile
from skillgraph.read.parts.agents import is_agent
from skillgraph.read.parts.definition import Definition
from skillgraph.read.parts.markdown_files import markdown_at, may_define_part

find_listed = markdown_at


def find(layout: Layout) -> list[str]:
    inside = (path for path in layout.files if "commands/" in path and "/commands/" in f"/{path}")
    return [path for path in inside if may_define_part(layout, path) and not is_agent(layout, path)]


def read(layout: Layout, file: PartFile) -> Iterator[Definition]:
    # A command in a subfolder is called `folder:name`.
    _, found, inside = f"/{file.path}".rpartition("/commands/")
    name = (inside if found else paths.last_part(file.path))[: -len(".md")].replace("/", ":")
    yield Definition(file, layout.markdown(file.path)[0], name, name, name)
