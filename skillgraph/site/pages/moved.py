"""A page whose address has changed leaves a redirect at the one that a release gave it."""

from markupsafe import Markup

from skillgraph.site import addresses as at
from skillgraph.site.jobs import Job, Output, encoded


def also_at(former: str, job: Job, title: str) -> Job:
    """A page's job, which also writes a redirect at the `former` address if that is another."""
    return job if former == job.address else Job(job.address, _with_redirect, (job, former, title))


def _with_redirect(job: Job, former: str, title: str) -> Output:
    output = job.make(*job.arguments)
    output.files[former] = encoded(_redirect(title, at.href(job.address, former)))
    return output


def _redirect(title: str, url: str) -> str:
    """The script keeps the place on the page, which a refresh would lose."""
    return Markup(
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n<title>{title}</title>\n'
        '<link rel="canonical" href="{url}">\n'
        '<script>location.replace(document.querySelector("link").href + location.hash)</script>\n'
        '<noscript><meta http-equiv="refresh" content="0; url={url}"></noscript>\n'
        '<p>This page has moved: <a href="{url}">{title}</a></p>\n</html>\n'
    ).format(title=title, url=url)
