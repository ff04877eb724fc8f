"""What all kinds of page share: the site's settings, links and menus."""

from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import quote

from skillgraph.model.finding import Finding
from skillgraph.model.flow import Flow
from skillgraph.model.part import PART_TYPES, Part, Role
from skillgraph.model.paths import last_part
from skillgraph.site import addresses as at
from skillgraph.site.addresses import addresses_of, finding_id
from skillgraph.site.content import Content, grouped
from skillgraph.site.install.commands import InstallCommands
from skillgraph.site.jobs import Job
from skillgraph.site.link_targets import LinkTargets
from skillgraph.site.pages.page import Link, Menu, Page, Site, render_page
from skillgraph.site.theme import theme_templates
from skillgraph.site.titles import title_of
from skillgraph.site.well_known import WellKnown
from skillgraph.wording import count

_MENU_LENGTH = 40
# The roles whose parts have pages, but stand apart from those that a visitor gets.
ROLE_HEADINGS: dict[Role, str] = {"project": "For contributors", "installed": "Installed from elsewhere"}
_NO_REPOSITORY = (
    "The install commands show OWNER/REPO. To name the repository, set site.repository in skillgraph.toml."
)


class Planner:
    """Makes the jobs of pages."""

    def __init__(self, content: Content) -> None:
        self.content = content
        self.addresses = addresses_of(content)
        self.targets = LinkTargets(content, self.addresses)
        self._urls = self.addresses.urls
        self.kit_links = {kit: (kit, quote(address)) for kit, address in self.addresses.kits.items()}
        self._flow_at_fault = {(f.place, f.message): flow for flow in content.flows for f in flow.findings}
        self._member_menus: dict[str, list[Menus]] = {}

        self.well_known = WellKnown(content)
        self.install = InstallCommands(content, self.well_known)
        stores = {part.kit_id for parts in content.gathered_in.values() for part in parts}
        kit_noun = "plugin" if all(k.is_plugin or k.id in stores for k in content.offered_kits) else "kit"
        self.kits_section = (f"{kit_noun.title()}s", at.KITS)

        settings = content.catalog.config.site
        only_kit = self.kit_links[content.only_kit.id][1] if content.only_kit else None
        sections = [
            ("Overview", at.HOME),
            ("Catalogue", only_kit) if only_kit else None,
            self.kits_section if not only_kit and (content.offered_kits or content.remote_entries) else None,
            ("Catalogue", at.CATALOGUE) if content.offered_kits[1:] else None,
            ("Docs", at.DOCS) if content.docs else None,
            ("Flows", at.FLOWS) if content.flows else None,
            ("Runs", at.RUNS) if content.has_runs else None,
            ("Usage", at.USAGE) if content.usage else None,
            ("Reports", at.REPORTS),
        ]
        extra_css = (f"assets/extra-{number}.css" for number, _ in enumerate(settings.extra_css, 1))
        self.site = Site(
            title=content.title,
            description=content.description,
            base_url=settings.base_url and settings.base_url.rstrip("/") + "/",
            logo=f"assets/logo{settings.logo.suffix.lower()}" if settings.logo else None,
            stylesheets=("assets/site.css", *extra_css),
            sections=tuple(filter(None, sections)),
            templates=theme_templates(content.catalog),
            language=settings.language,
            kit_noun=kit_noun,
            has_repository=content.repository is not None,
        )
        self.kit_menus = Menus(
            self.kits_section,
            [self.kit_links[kit.id] for kit in content.offered_kits],
            kit_noun,
            len(content.remote_entries),
        )

    def job(self, page: Page, **context: Any) -> Job:
        return Job(page.address, render_page, (self.site, page, context))

    def notes(self) -> list[str]:
        """What the maintainer could set or mend to make the site whole."""
        is_needed = self.content.offered_kits or self.content.remote_entries
        return self.well_known.notes + [_NO_REPOSITORY] * bool(is_needed and not self.content.repository)

    def with_readme(self, page: Page, path: str | None) -> tuple[Page, list[dict[str, Any]]]:
        """A page with a README as its text, and that file's findings."""
        if path is None:
            return page, []
        source = self.targets.page_text(path, page.address, self.content.file_at(path).owner)
        page = page._replace(source=source, source_url=self.targets.source_url(path))
        return page, self.file_findings(path)

    def link(self, node: Part) -> Link:
        place = self.content.places.get(node.id)
        return f"{node.name} ({place})" if place else node.name, self._urls[node.id]

    def doc_link(self, path: str) -> Link:
        return title_of(self.content.file_at(path)) or last_part(path), quote(self.addresses.docs[path])

    def card(self, node: Part, seen_from: str | None = None) -> dict[str, Any]:
        """A part in a list. `kit` is set if it is not the kit `seen_from`."""
        is_foreign = node.kit_id != seen_from and not self.content.only_kit
        return {
            "name": node.name,
            "url": self._urls[node.id],
            "kit": node.kit_id if is_foreign else None,
            "noun": PART_TYPES[node.type].noun,
            "place": self.content.places.get(node.id),
        }

    def flow_row(self, flow: Flow) -> dict[str, Any]:
        return {
            "name": flow.name,
            "url": quote(self.addresses.flow(flow)),
            "format": flow.format_title,
            "steps": len(flow.own_steps),
            "kit": flow.kit_id if len(self.content.offered_kits) > 1 else None,
            "path": flow.path,
        }

    def finding_row(self, finding: Finding) -> dict[str, Any]:
        return {
            "code": finding.code,
            "severity": finding.severity,
            "message": finding.message,
            "suggestion": finding.suggestion,
            "place": finding.place,
            "source_url": self.targets.source_url(finding.path, finding.line),
            "anchor": finding_id(finding),
            "is_in_body": self.targets.is_in_body(finding),
        }

    def file_findings(self, path: str) -> list[dict[str, Any]]:
        """The rows for `page_findings`, which any page that shows a file needs: the reports link to them."""
        rows = map(self.finding_row, self.content.findings_in(path))
        return [row for row in rows if row["severity"] != "info" or not row["is_in_body"]]

    def step_url(self, finding: Finding) -> str | None:
        """The place on a flow's page of the step that a finding is about."""
        flow = self._flow_at_fault.get((finding.place, finding.message))
        step = flow and flow.steps_by_id.get(finding.step or "")
        if not flow or not step or (step.is_inner_start and finding.severity == "info"):
            return None
        return f"{quote(self.addresses.flow(flow))}#{at.step_anchor(step.id)}"

    def member_menus(self, kit_id: str, node: Part | None = None) -> tuple[Menu, ...]:
        """A kit's skills, commands and agents, around one of them."""
        if kit_id not in self._member_menus:
            self._member_menus[kit_id] = [*self._menus_by_type(kit_id)]
        url = self._urls[node.id] if node else ""
        return tuple(menu for each in self._member_menus[kit_id] for menu in each.around(url))

    def _menus_by_type(self, kit_id: str) -> Iterator["Menus"]:
        title, url = self.kit_links[kit_id]
        by_role = grouped(self.content.members_in[kit_id], lambda part: part.role)
        for noun, members in grouped(by_role["shipped"], lambda part: part.type).items():
            heading = (
                title if noun == "skill" and not self.content.only_kit else f"{noun.title()}s",
                f"{url}#page.{noun}s",
            )
            yield Menus(heading, [*map(self.link, members)], noun)
        for role, words in ROLE_HEADINGS.items():
            yield Menus((words, f"{url}#page.{role}"), [*map(self.link, by_role[role])], "part")


class Menus:
    """A list of links in stretches, so that no page's navigation holds a thousand."""

    def __init__(self, heading: Link, links: Sequence[Link], noun: str, unlisted: int = 0) -> None:
        length = _MENU_LENGTH * 3 // 2 if len(links) <= _MENU_LENGTH * 3 // 2 else _MENU_LENGTH
        more = (f"All {count(len(links) + unlisted, noun)}", heading[1]) if len(links) > length else None
        self._menus = [
            Menu(heading, list(links[start : start + length]), more) for start in range(0, len(links), length)
        ]
        self._menu_of = {url: menu for menu in self._menus for _, url in menu.links}

    def around(self, url: str = "") -> tuple[Menu, ...]:
        """The stretch that holds an address, else the first; nothing if the list is empty."""
        return (self._menu_of.get(url, self._menus[0]),) if self._menus else ()
