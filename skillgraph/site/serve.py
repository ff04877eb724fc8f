"""The preview server: the built site on this machine only, and a signal that makes browsers reload."""

import html
import json
import os
import re
import threading
import uuid
from collections.abc import Callable, Sequence
from functools import partial
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from skillgraph.errors import SkillgraphError
from skillgraph.output.templates import asset_text
from skillgraph.site.addresses import REPORTS

HOST = "127.0.0.1"
_STATE_PATH = "/__skillgraph__/state"
_MISSING = '<h1>No such page</h1><p class="lead">It may have been renamed or removed. Search for it, or'
_LONGEST_WAIT = 20
# Any port, as an editor or ssh may forward ours to another.
_LOCAL_HOST = re.compile(r"(127\.0\.0\.1|\[::1\]|([\w-]+\.)*localhost)(:\d+)?", re.IGNORECASE)


class Preview:
    """Serves from a background thread: what `make_file` gives for an address, else the file in `folder`.

    `finish` waits until the folder is current, and `moved_to` gives the new address of a page that has gone.
    """

    def __init__(
        self,
        make_file: Callable[[str], bytes | None],
        finish: Callable[[], None],
        moved_to: Callable[[str], str | None],
        folder: Path,
        port: int,
    ) -> None:
        self.make_file, self.finish, self.moved_to = make_file, finish, moved_to
        # Tells a page that was served by an earlier process, which counted from 0 too.
        self.run = uuid.uuid4().hex
        self._changed = threading.Condition()
        self._version = 0
        self._builds = 0
        self._problem: str | None = None
        self._faults: list[str] = []
        self.top = "/"
        try:
            self._server = _Server((HOST, port), partial(_Handler, self, directory=str(folder)))
        except OSError as error:
            message = f"Cannot listen on {HOST}:{port}: {error.strerror}. Choose another port with --port."
            raise SkillgraphError(message, "port_unavailable") from None

    @property
    def url(self) -> str:
        return f"http://{HOST}:{self._server.server_port}{self.top}"

    def serve_as(self, base_url: str | None) -> None:
        """Put the site under the path that it will have when it is published."""
        folders = filter(None, unquote(urlsplit(base_url or "").path).split("/"))
        self.top = "/" + "".join(f"{quote(name)}/" for name in folders)

    def start(self) -> None:
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    def close(self) -> None:
        self._server.server_close()

    def announce(self, problem: str | None = None, faults: Sequence[str] = ()) -> None:
        """Tell open pages to reload and show some faults, or to show why the last edit could not be built."""
        with self._changed:
            self._version += 1
            self._builds += problem is None
            self._problem, self._faults = problem, list(faults)
            self._changed.notify_all()

    def state(self, after: str | None = None) -> dict[str, Any]:
        """The current state, once it differs from version `after`."""
        with self._changed:
            self._changed.wait_for(lambda: str(self._version) != after, _LONGEST_WAIT)
            return {
                "run": self.run,
                "top": self.top,
                "version": self._version,
                "builds": self._builds,
                "problem": self._problem,
                "faults": self._faults,
            }


class _Server(ThreadingHTTPServer):
    def handle_error(self, request: Any, client_address: Any) -> None:
        """Print nothing when a browser closes its connection in the middle of an answer."""


class _Handler(SimpleHTTPRequestHandler):
    def __init__(self, preview: Preview, *arguments: Any, **options: Any) -> None:
        self._preview = preview
        super().__init__(*arguments, **options)

    def translate_path(self, path: str) -> str:
        return super().translate_path("/" + path.removeprefix(self._preview.top))

    def guess_type(self, path: str | os.PathLike[str]) -> str:
        kind = "text/plain" if str(path).endswith(".mmd") else super().guess_type(path)
        return f"{kind}; charset=utf-8" if kind.startswith("text/") or kind.endswith("json") else kind

    def parse_request(self) -> bool:
        """Refuse other host names: a web page could point its own at 127.0.0.1 and then read the site."""
        if not super().parse_request():
            return False
        if _LOCAL_HOST.fullmatch(self.headers.get("Host", HOST)):
            return True
        self.send_error(HTTPStatus.FORBIDDEN, f"The preview answers only to {HOST} and localhost")
        return False

    def do_HEAD(self) -> None:
        self._preview.finish()
        super().do_HEAD()

    def do_GET(self) -> None:
        address = urlsplit(self.path)
        if address.path.endswith(_STATE_PATH):
            query = dict(parse_qsl(address.query))
            is_ours = query.get("run") in (None, self._preview.run)
            state = self._preview.state(query.get("after") if is_ours else None)
            self._send(HTTPStatus.OK, "application/json", json.dumps(state).encode())
            return
        file = Path(self.translate_path(self.path))
        page = file / "index.html" if address.path.endswith("/") else file
        top = self._preview.top
        if not address.path.startswith(top):
            self._redirect(top if f"{address.path}/" == top else top + self.path.lstrip("/"))
            return
        # The state is read first: a page may then reload once too often, but never stay stale.
        known = html.escape(json.dumps(self._preview.state()))
        name = page.relative_to(self.directory).as_posix()
        if moved := self._preview.moved_to(name):
            self._redirect(top + quote(moved) + f"?{address.query}" * bool(address.query))
            return
        made = self._preview.make_file(name)
        if page.suffix != ".html" and made is not None:
            self._send(HTTPStatus.OK, self.guess_type(page), made)
            return
        if page.suffix != ".html" and (
            os.path.exists(page) or "text/html" not in self.headers.get("Accept", "")
        ):
            super().do_GET()
            return
        script = f'<script data-state="{known}" data-path="{_STATE_PATH}">{asset_text("reload.js")}</script>'
        try:
            status, content = HTTPStatus.OK, made or page.read_bytes()
        except (OSError, ValueError):
            status, content = HTTPStatus.NOT_FOUND, self._missing_page().encode()
        self._send(status, "text/html; charset=utf-8", content + script.encode())

    def _missing_page(self) -> str:
        """In the frame of a page that every site has, so its styles, menu and search are the site's own."""
        top = self._preview.top
        try:
            frame = Path(self.directory, REPORTS).read_text(encoding="utf-8")
        except OSError:
            frame = "<!doctype html><main></main>"
        message = f'{_MISSING} <a href="{top}">go to the home page</a>.</p></main>'
        frame = frame.replace('="../', f'="{top}').replace(' aria-current="page"', "")
        frame = re.sub(r"<title>.*?</title>", "<title>No such page</title>", frame, count=1)
        frame = re.sub(r'<aside class="aside".*</aside>', "", frame, flags=re.DOTALL)
        return re.sub(r"(<main[^>]*>).*</main>", lambda main: main[1] + message, frame, flags=re.DOTALL)

    def _redirect(self, path: str) -> None:
        self.send_response(HTTPStatus.FOUND)
        self.send_header("Location", path)
        self.send_header("Content-Length", "0")
        self.end_headers()

    def _send(self, status: HTTPStatus, content_type: str, content: bytes) -> None:
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-store")
        super().end_headers()

    def log_message(self, format: str, *args: Any) -> None:
        """Log no requests, as they would hide the build's own messages."""
