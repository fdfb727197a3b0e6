import threading
from contextlib import ExitStack

import pytest

from minicomm.soccer.annotate.editor.server import EditorServer
from minicomm.soccer.annotate.session import Session
from minicomm.soccer.schema import Commentary


@pytest.fixture
def serve(tmp_path):
    """Serve a session on these texts from a thread, on a free port, until the test ends."""
    with ExitStack() as stack:

        def start(*texts, start=None):
            pool = [Commentary(text, match="<i>A-B</i>") for text in texts]
            session = stack.enter_context(Session(pool, "it", tmp_path, start=start))
            server = stack.enter_context(EditorServer(session, 0))
            threading.Thread(target=server.serve_forever, args=(0.01,)).start()
            stack.callback(server.shutdown)
            return server

        yield start
