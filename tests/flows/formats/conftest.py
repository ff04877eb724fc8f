import pytest

from skillgraph.flows.api import read_flow


@pytest.fixture
def read(write):
    """Save content as a file and read the flow in it."""

    def read_content(content, name="flow.json", **options):
        write({name: content})
        return read_flow(name, **options)

    return read_content
