import http.client
import json
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from minicomm.methods import MethodError, Methods
from minicomm.soccer.annotate.editor.server import MAX_BODY_BYTES, PAGE_FILES, EditorServer
from minicomm.soccer.annotate.session import Session
from minicomm.soccer.schema import ENTITIES, EVENTS, ROLES, Commentary

TEXT = "Neri tira ⚽"


def correction(label="Kick.Shot", start=5, end=9):
    return json.dumps({"text": TEXT, "entities": [{"id": 0, "label": label, "start_offset": start, "end_offset": end}]})


def ask(server, path, body=None, headers=()):
    with closing(http.client.HTTPConnection(*server.server_address)) as connection:
        usual = {"Content-Type": "application/json", "Authorization": f"token {server.session.decisions.token}"}
        connection.request("GET" if body is None else "POST", path, body, usual | dict(headers))
        response = connection.getresponse()
        return response.status, response.read().decode(), response.headers


@pytest.fixture
def server(serve):
    return serve(TEXT)


def test_a_correction_is_on_disk_when_it_is_answered(server, tmp_path):
    status, answer, _ = ask(server, "/api/accept", correction(), {"Origin": server.url.partition("/?")[0]})
    assert status == 200 and json.loads(answer)["state"]["accepted"] == 1
    assert all("Kick.Shot" in (tmp_path / name).read_text("utf-8") for name in ("journal.jsonl", "corpus.jsonl"))


def test_it_listens_on_loopback_and_refuses_a_port_in_use(server):
    assert server.socket.getsockname()[0] == "127.0.0.1"
    with pytest.raises(ValueError, match="choose another port"):
        EditorServer(server.session, server.server_address[1])


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.com"},
        {"Host": "localhost.example.com:80"},
        {"Origin": "https://example.com"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Authorization": ""},
        {"Authorization": "token é"},
        {"Authorization": "token " + "0" * 48},
    ],
    ids=str,
)
def test_other_sites_host_names_and_tokens_are_refused(server, headers):
    status, answer, _ = ask(server, "/", None, headers)
    assert status == 403 and server.session.decisions.token not in answer
    assert ask(server, "/api/state", None, headers)[0] == ask(server, "/api/accept", correction(), headers)[0] == 403
    assert server.session.state()["accepted"] == 0


def test_a_tunnel_from_another_local_port_is_served(server):
    assert (
        ask(server, "/api/accept", correction(), {"Host": "localhost:9000", "Origin": "http://localhost:9000"})[0]
        == 200
    )


@pytest.mark.parametrize(
    ("path", "body", "headers", "status"),
    [
        ("/api/accept", correction(), {"Content-Type": "text/plain"}, 415),
        ("/api/accept", "", {"Content-Length": str(MAX_BODY_BYTES + 1)}, 413),
        ("/api/accept", "", {"Content-Length": "-1"}, 411),
        ("/api/accept", "{", {}, 400),
        ("/api/accept", "[" * 100_000, {}, 400),
        ("/api/skip", '{"text": []}', {}, 400),
        ("/api/accept", correction(label="Kick.Volley"), {}, 400),
        ("/api/accept", correction(end=99), {}, 400),
        ("/api/accept", correction(start=10, end=11), {}, 400),
        ("/api/undo", correction(), {}, 409),
        ("/api/close", correction(), {}, 404),
        ("/server.py", None, {}, 404),
        ("/../session.py", None, {}, 404),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_request_gets_a_reason_and_changes_nothing(server, path, body, headers, status):
    found, answer, _ = ask(server, path, body, headers)
    assert found == status and json.loads(answer)["error"] and not server.session.decisions.made


def test_the_page_needs_nothing_from_outside(server):
    for path in PAGE_FILES:
        status, text, headers = ask(server, path)
        assert status == 200 and "default-src 'self'" in headers["Content-Security-Policy"]
        assert "://" not in text and "innerHTML" not in text


def test_the_page_offers_the_schemes_labels_and_roles(server):
    page = ask(server, "/")[1]
    assert sorted(re.findall(r'data-label="(.*?)"', page)) == sorted(EVENTS + ENTITIES)
    assert tuple(re.findall(r'data-role="(.*?)"', page)) == ROLES
    assert f"ENTITIES = {json.dumps(ENTITIES)}" in ask(server, "/draft.js")[1]


def test_an_exception_in_a_users_method_stops_the_server_and_loses_nothing(tmp_path):
    def add_errors(*arguments):
        raise NotImplementedError

    with (
        Session([Commentary(TEXT)], "it", tmp_path, methods=Methods(add_errors=add_errors)) as session,
        EditorServer(session, 0) as server,
        ThreadPoolExecutor(1) as thread,
    ):
        serving = thread.submit(server.serve_forever, 0.01)
        with pytest.raises(ConnectionError):
            ask(server, "/api/accept", correction())
        with pytest.raises(MethodError, match=r"test_server.py, line \d+, in add_errors"):
            serving.result(30)
    with Session([], "it", tmp_path):
        assert "Kick.Shot" in (tmp_path / "corpus.jsonl").read_text("utf-8")
