"""Every documented template and block. test_site.py has the variables."""

from pathlib import Path

PART = "invocation facts install connections cost body files"
# Each template, a page that it makes, and its blocks.
BLOCKS = {
    "base": ("kits/index.html", "lang title head header navigation heading aside footer"),
    "home": ("index.html", "intro install map kits flows runs readme health"),
    "kit": ("kits/shop/index.html", "intro inherits install map catalogue commands agents flows readme"),
    "skill": ("skills/shop/plan/index.html", f"kind content {PART}"),
    "command": ("commands/shop/go/index.html", PART),
    "agent": ("agents/shop/reviewer/index.html", PART),
    "file": ("skills/shop/plan/references-guide.html", "body"),
    "doc": ("docs/setup/index.html", "body"),
    "flow": ("flows/shop-flows-pipeline/index.html", "diagram findings steps plan runs"),
}


def test_every_block_can_be_overridden(cli, write, every_part):
    readme = "# Shop\n\nThe opening.\n\n## More\n\nThe rest.\n"
    write({"kits/README.md": readme, "kits/shop/README.md": readme, "kits/docs/setup.md": "# Set-up\n"})
    write({"skillgraph.toml": 'site.templates = "theme"\nsite.pages = ["docs/*.md"]'})
    for template, (_, names) in BLOCKS.items():
        blocks = (
            f"{{% block {name} %}}({template}-{name}){{{{ super() }}}}{{% endblock %}}"
            for name in names.split()
        )
        write({f"theme/{template}.html": f'{{% extends "default/{template}.html" %}}{"".join(blocks)}'})
    result = cli("site", "-o", "site")
    assert result.code == 0, result.err
    pages = {template: Path("site", address).read_text("utf-8") for template, (address, _) in BLOCKS.items()}
    # A page may fill a block of base.html with its own, so any page will do for those.
    pages["base"] = "".join(pages.values())
    wanted = [(template, name) for template, (_, names) in BLOCKS.items() for name in names.split()]
    assert [each for each in wanted if "({}-{})".format(*each) not in pages[each[0]]] == []
