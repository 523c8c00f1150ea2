import gzip
import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from coufc.core.errors import InputError
from coufc.download.checksums import checksum
from coufc.download.fetch import ATTEMPTS, LONGEST_WAIT, fetch_all

CONTENT = bytes(range(256)) * 400
CHECKSUM = f"sha256:{hashlib.sha256(CONTENT).hexdigest()}"
PACKED = gzip.compress(CONTENT)
BODIES = {"whole": CONTENT, "cut": CONTENT, "other": CONTENT[::-1], "gzip": PACKED}
BODIES |= {"gzip twice": gzip.compress(PACKED), "not gzip": b"plain"}


class Handler(BaseHTTPRequestHandler):
    """Gives the server's `answers` in turn, and then the last one for good."""

    def do_GET(self):
        answers = self.server.answers
        answer = answers[min(self.server.requests, len(answers) - 1)]
        self.server.requests += 1
        if isinstance(answer, int):
            self.send_response(answer)
            self.send_header("Retry-After", self.server.retry_after)
            self.end_headers()
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(BODIES[answer])))
        if "gzip" in answer:
            self.send_header("Content-Encoding", "gzip")
        self.end_headers()
        self.wfile.write(BODIES[answer][: 999 if answer == "cut" else None])

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.answers, server.requests, server.retry_after = ["whole"], 0, "0"
        url = f"http://127.0.0.1:{server.server_port}/any"
        server.files = {"x.mat": {"url": url, "checksum": CHECKSUM}}
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize("answers", [["whole"], ["cut", "whole"], [503, "other", "whole"]])
def test_a_download_is_retried_until_it_is_whole(server, tmp_path, answers):
    server.answers = answers

    fetch_all(server.files, tmp_path, pause=0)

    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"x.mat": CONTENT}
    assert server.requests == len(answers)


@pytest.mark.parametrize(
    ("answer", "cause", "requests"),
    [
        ("other", "wrong checksum", ATTEMPTS),
        ("not gzip", "wrong checksum", ATTEMPTS),
        ("cut", "connection", ATTEMPTS),
        (503, "503", ATTEMPTS),
        (404, "404", 1),
    ],
)
def test_a_failed_download_keeps_nothing_and_says_where_the_file_goes(
    server, tmp_path, answer, cause, requests
):
    server.answers = [answer]

    with pytest.raises(InputError, match=cause) as error:
        fetch_all(server.files, tmp_path, pause=0)

    assert str(tmp_path / "x.mat") in str(error.value)
    assert server.files["x.mat"]["url"] in str(error.value)
    assert not list(tmp_path.iterdir())
    assert server.requests == requests


@pytest.mark.parametrize(
    ("answer", "wanted"),
    [("gzip", CONTENT), ("gzip", PACKED), ("gzip twice", PACKED)],
    ids=range(3),
)
def test_the_checksum_decides_whether_a_gzip_encoding_is_undone(server, tmp_path, answer, wanted):
    server.answers = [answer]
    server.files["x.mat"]["checksum"] = f"sha256:{hashlib.sha256(wanted).hexdigest()}"

    fetch_all(server.files, tmp_path)

    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"x.mat": wanted}
    assert server.requests == 1


@pytest.mark.parametrize(("asked", "waited"), [("42", 42), ("86400", LONGEST_WAIT)])
def test_a_busy_server_is_left_alone_as_long_as_it_asks(
    server, tmp_path, monkeypatch, asked, waited
):
    server.answers, server.retry_after, waits = [429, "whole"], asked, []
    monkeypatch.setattr("time.sleep", waits.append)

    fetch_all(server.files, tmp_path)

    assert waits == [waited]


def test_a_file_put_there_by_hand_is_checked_and_never_replaced(server, tmp_path):
    (tmp_path / "x.mat").write_bytes(CONTENT)
    fetch_all(server.files, tmp_path)

    (tmp_path / "x.mat").write_bytes(b"mine")
    with pytest.raises(InputError, match="not the expected file"):
        fetch_all(server.files, tmp_path)

    assert (tmp_path / "x.mat").read_bytes() == b"mine"
    assert server.requests == 0


def test_a_mirror_is_searched_for_the_copy_with_the_right_checksum(server, tmp_path):
    for folder, content in [("mirror/a", b"a namesake"), ("mirror/b/déjà vu", CONTENT)]:
        (tmp_path / folder).mkdir(parents=True)
        (tmp_path / folder / "x.mat").write_bytes(content)

    fetch_all(server.files, tmp_path / "data", tmp_path / "mirror")

    assert (tmp_path / "data" / "x.mat").read_bytes() == CONTENT
    assert server.requests == 0


@pytest.mark.parametrize(
    ("mirror", "cause"), [("bad", "wrong checksum"), ("empty", "no file"), ("no", "not a folder")]
)
def test_a_mirror_that_cannot_help_says_why(server, tmp_path, mirror, cause):
    (tmp_path / "empty").mkdir()
    (tmp_path / "bad").mkdir()
    (tmp_path / "bad" / "x.mat").write_bytes(b"a namesake")

    with pytest.raises(InputError, match=cause):
        fetch_all(server.files, tmp_path / "data", tmp_path / mirror)

    assert not list((tmp_path / "data").iterdir())
    assert server.requests == 0


def test_the_blob_checksum_is_the_one_that_git_gives(tmp_path):
    (tmp_path / "x").write_bytes(b"test content\n")

    assert (
        checksum(tmp_path / "x", "git-blob") == "git-blob:d670460b4b4aece5915caf5c68d12f560a9fe3e4"
    )
