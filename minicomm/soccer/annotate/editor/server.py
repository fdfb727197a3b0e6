"""Serves the editor's page and one session, to whoever on this computer has the session's token.

GET /api/state answers {"state": ...}. POST /api/accept, /api/skip, /api/undo and /api/reopen take a commentary as JSON,
and answer the same once it is on disk, or {"error": "why"}. As in Jupyter, the token comes as `?token=...` or as
`Authorization: token ...`. It is never a cookie, which a browser would send to every other port of this computer too.
"""

import json
import re
import secrets
import socketserver
import sys
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from importlib.resources import files
from typing import Any
from urllib.parse import parse_qs

from minicomm.methods import MethodError
from minicomm.soccer.annotate.session import OutOfDate, Session
from minicomm.soccer.corpus import from_record

MAX_BODY_BYTES = 1_000_000  # a long commentary with its labels is 5 kB
SWITCH_SECONDS = 0.0002  # a request waits this long for the training thread, hundreds of times; Python's own is 0.005
LOCAL_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?")  # any port, since an SSH tunnel may change it
PAGE_FILES = {
    "/": ("index.html", "text/html"),
    "/style.css": ("style.css", "text/css"),
    **{f"/{name}": (name, "text/javascript") for name in ("editor.js", "draft.js", "view.js")},
}
NO_TOKEN = "This address lacks the session's token. Open the whole address that `minicomm soccer annotate` printed"
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class EditorServer(socketserver.ThreadingTCPServer):
    """Listens on the loopback address; port 0 takes any free one. Call `serve_forever`."""

    daemon_threads = True
    _failure: MethodError | None = None
    allow_reuse_address = sys.platform != "win32"  # to restart at once; on Windows it would share a port in use

    def __init__(self, session: Session, port: int) -> None:
        self.session = session
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except OSError as error:
            raise ValueError(f"cannot listen on port {port} ({error.strerror}); choose another port") from None
        self.url = f"http://127.0.0.1:{self.server_address[1]}/?token={session.decisions.token}"

    def serve_forever(self, poll_interval: float = 0.5) -> None:
        """Answer requests until `shutdown` is called, or a user's method raises an exception."""
        usual = sys.getswitchinterval()
        sys.setswitchinterval(SWITCH_SECONDS)
        try:
            super().serve_forever(poll_interval)
        finally:
            sys.setswitchinterval(usual)
        if self._failure:
            raise self._failure

    def handle_error(self, request: Any, client_address: Any) -> None:
        if isinstance(error := sys.exception(), MethodError):
            self._failure = error
            self.shutdown()
        elif not isinstance(error, ConnectionError):  # a tab that closes is no error
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    server: EditorServer
    timeout = 30  # seconds that a silent connection may hold its thread

    def do_GET(self) -> None:
        path = self.path.partition("?")[0]
        if (path == "/" or path not in PAGE_FILES) and not self._authorised():  # the scripts and styles are no secret
            self._answer(HTTPStatus.FORBIDDEN, error=NO_TOKEN)
        elif path == "/api/state":
            self._answer(HTTPStatus.OK, state=self.server.session.state())
        elif path in PAGE_FILES:
            name, kind = PAGE_FILES[path]
            self._send(HTTPStatus.OK, kind, files(__package__).joinpath(name).read_bytes())
        else:
            self._answer(HTTPStatus.NOT_FOUND, error="No such page")

    def do_POST(self) -> None:
        length, path = self.headers.get("Content-Length", ""), self.path.partition("?")[0]
        if not length.isdecimal():
            return self._answer(HTTPStatus.LENGTH_REQUIRED, error="The request does not give its length")
        if float(length) > MAX_BODY_BYTES:
            return self._answer(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, error=f"The limit is {MAX_BODY_BYTES} bytes")
        body = self.rfile.read(int(length))  # before any refusal, which a client that is still sending would miss
        if not self._authorised():
            return self._answer(HTTPStatus.FORBIDDEN, error=NO_TOKEN)
        if self.headers.get_content_type() != "application/json":  # which no other site can send without asking
            return self._answer(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, error="Expected application/json")
        if path not in ("/api/accept", "/api/skip", "/api/undo", "/api/reopen"):
            return self._answer(HTTPStatus.NOT_FOUND, error="No such action")
        try:
            self._act(path.removeprefix("/api/"), json.loads(body))
        except OutOfDate as error:
            return self._answer(HTTPStatus.CONFLICT, error=str(error), state=self.server.session.state())
        except (ValueError, RecursionError) as error:
            return self._answer(HTTPStatus.BAD_REQUEST, error=str(error))
        except OSError as error:
            why = f"{error.filename}: {error.strerror}. Your edits stay here: put that right and try again"
            return self._answer(HTTPStatus.INSUFFICIENT_STORAGE, error=why)
        return self._answer(HTTPStatus.OK, state=self.server.session.state())

    def _act(self, action: str, record: Any) -> None:
        if not isinstance(record, dict) or not isinstance(record.get("text"), str):
            raise ValueError("Expected an object with a text")
        session = self.server.session
        if action == "accept":
            session.accept(from_record(record), record.get("version"))
        elif action == "skip":
            session.skip(record["text"], from_record(record) if "entities" in record else None, record.get("version"))
        elif action == "reopen":
            session.reopen(record["text"])
        else:
            session.undo(record["text"])

    def _authorised(self) -> bool:
        """The token is right, and no other site is asking, or has pointed its own name at this address."""
        host, query = self.headers.get("Host", "").lower(), parse_qs(self.path.partition("?")[2])
        token = query.get("token", [self.headers.get("Authorization", "").removeprefix("token ")])[0]
        return (
            secrets.compare_digest(token.encode(), self.server.session.decisions.token.encode())
            and LOCAL_HOST.fullmatch(host) is not None
            and self.headers.get("Origin") in (None, f"http://{host}")
        )

    def _answer(self, status: HTTPStatus, **answer: Any) -> None:
        self._send(status, "application/json", json.dumps(answer).encode())

    def _send(self, status: HTTPStatus, kind: str, body: bytes) -> None:
        self.send_response(status)
        for name, value in {**HEADERS, "Content-Type": f"{kind}; charset=utf-8", "Content-Length": len(body)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        """The terminal is for warnings, not for a line a request."""
