import pytest

from tests.support import skill


def kits_of(result):
    return [node["kitId"] for node in result.data["nodes"]]


def test_the_order_in_which_the_root_is_chosen(cli, write, monkeypatch):
    write({"skills/a/SKILL.md": skill("a")})
    assert kits_of(cli("graph", "--json")) == ["project"]
    write({f"{folder}/a/SKILL.md": skill("a") for folder in ("kits", "configured", "variable", "flag")})
    assert kits_of(cli("graph", "--json")) == ["kits"]
    write({"skillgraph.toml": 'root = "configured"'})
    assert kits_of(cli("graph", "--json")) == ["configured"]
    monkeypatch.setenv("AGENTKIT_KITS_DIR", "variable")
    assert kits_of(cli("graph", "--json")) == ["variable"]
    assert kits_of(cli("graph", "--json", "--root", "flag")) == ["flag"]


@pytest.mark.parametrize("flags", [(), ("--root", "nowhere")])
def test_with_no_root_the_message_mentions_the_flag(cli, flags):
    result = cli("graph", *flags)
    assert (result.code, result.out) == (1, "")
    assert "--root" in result.err


def test_the_config_comes_from_the_current_folder_else_the_root(cli, write):
    write({"r/a/SKILL.md": skill("a"), "r/skillgraph.toml": 'name = "inner"'.encode("utf-8-sig")})
    assert kits_of(cli("graph", "--json", "--root", "r")) == ["inner"]
    write({"skillgraph.toml": 'name = "outer"'})
    assert kits_of(cli("graph", "--json", "--root", "r")) == ["outer"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('\nexclud = ["x"]', "skillgraph.toml:2: Unknown key 'exclud'. Did you mean 'exclude'?"),
        (
            '[workflow]\nheading = ["x"]',
            ":2: Unknown key 'workflow.heading'. Did you mean 'workflow.headings'?",
        ),
        ('title = "x"', ":1: Unknown key 'title'. Did you mean 'site.title'?"),
        ("[workflows]", ":1: Unknown key 'workflows'. Did you mean 'workflow'?"),
        ("exclude = 3", ":1: 'exclude' must be a list"),
        ("site = 3", ":1: 'site' must be a table"),
        ("\nname = x", ":2: Not valid TOML"),
        ('[site]\nbase_url = "javascript:x"', ":2: 'site.base_url' must be an address"),
        ('[check.severity]\nkit-cycl = "off"', ":2: Unknown rule 'kit-cycl'. Did you mean 'kit-cycle'?"),
        ('[check.severity]\nkit-cycle = "loud"', ":2: The severity of 'kit-cycle' must be"),
    ],
)
def test_a_wrong_setting_is_an_error_with_its_line(cli, write, text, message):
    write({"skills/a/SKILL.md": skill("a"), "skillgraph.toml": text})
    result = cli("graph")
    assert result.code == 1
    assert message in result.err
