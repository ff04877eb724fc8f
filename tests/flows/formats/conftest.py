import pytest

from skillgraph.runs.flow_or_run import read_flow


@pytest.fixture
def read(write):
    """Save content as a file and read the flow in it."""

    def read_content(content, name="flow.json", **options):
        write({name: content})
        return read_flow(name, **options)

    return read_content
