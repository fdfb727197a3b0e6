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

        def start(*texts, start=None, port=0, strategy="error-queue"):
            """With a port, the server that is running is stopped first."""
            if port:
                stack.close()
            pool = [Commentary(text, match="<i>A-B</i>") for text in texts]
            session = stack.enter_context(Session(pool, "it", tmp_path, strategy, start))
            server = stack.enter_context(EditorServer(session, port))
            threading.Thread(target=server.serve_forever, args=(0.01,)).start()
            stack.callback(server.shutdown)
            return server

        yield start
