from skillgraph import build_site, load_catalog
from skillgraph.site.pages.page import lead
from tests.site.reading import Page, link_faults
from tests.support import skill


def test_a_description_keeps_its_paragraphs_lists_and_code():
    assert lead("Run `a <b>`\nnow.\n\nWhen:\n- one\n2. two\n").split("</p>\n") == [
        '<p class="lead">Run <code>a &lt;b&gt;</code>\nnow.',
        '<p class="lead">When:<br>- one<br>2. two</p>',
    ]
    assert lead(None) == ""


def test_the_catalogue_counts_in_order_and_holds_whole_descriptions(write):
    long = "word " * 150 + "last"
    write({f"skills/s{n}/SKILL.md": f"---\nname: s{n}\ndescription: {long}\n---\n" for n in (2, 10)})
    text = Page(build_site(load_catalog()).output / "kits/project/index.html").text
    assert text.index(f"s2 {long}") < text.index(f"s10 {long}")


def test_a_finding_links_to_the_page_of_its_file(write):
    write({"skills/a/SKILL.md": skill("a", "[More](more.md)"), "skills/a/more.md": "[Gone](gone.md)"})
    site = build_site(load_catalog()).output
    addresses = [each.partition("#")[0] for each in Page(site / "reports/findings.html").values("a", "href")]
    assert addresses.count("../skills/project/a/more.html") == 2
    assert link_faults(site) == []
