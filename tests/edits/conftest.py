import pytest


@pytest.fixture
def rename(cli):
    def applied(old="plan", new="design", *flags):
        result = cli("rename", old, new, "--apply", "--json", *flags)
        assert result.code == 0, result.err
        return result.data

    return applied
