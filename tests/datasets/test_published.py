import gzip
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from skprocrustes.datasets import fetch_fasttext, fetch_muse_dictionary

WIKI = "/fasttext/vectors-wiki/wiki.fr.vec"
TRAIN = "/arrival/dictionaries/en-fr.0-5000.txt"
VECTORS = "3 2\nle 1 2 \nété 3 4 \n\u00a0 5 6 \n".encode()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.requests.append(self.path)
        fault = server.faults.pop(0) if server.faults else None
        if self.path not in server.files or fault == "busy":
            self.send_error(503 if fault else 403)
            return
        body = server.files[self.path]
        self.send_response(200)
        self.send_header("Content-Type", "text/html" if fault == "login" else "text/plain")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        try:
            self.wfile.write(body[:-3] if fault == "cut" else body)
        except ConnectionError:
            server.hung_up.set()

    def log_message(self, *args):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files = {WIKI: VECTORS, TRAIN: b"dog chien\ndog chienne\nstray\ncat\tchat\n"}
        server.requests, server.faults, server.hung_up = [], [], threading.Event()
        url = f"http://127.0.0.1:{server.server_port}"
        server.options = {"base_url": url, "data_home": tmp_path, "delay": 0}
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        yield server
        server.shutdown()


def vectors(server, **options):
    return list(fetch_fasttext("fr", **server.options, **options))


def dictionary(server, **options):
    return fetch_muse_dictionary("en", "fr", "train", **server.options, **options)


EXPECTED = {
    vectors: ["le", "été", "\u00a0"],
    dictionary: (["dog", "cat"], [["chien", "chienne"], ["chat"]]),
}
both_fetchers = pytest.mark.parametrize("fetch", EXPECTED)


@both_fetchers
def test_downloads_once(server, fetch):
    with pytest.raises(OSError, match="download_if_missing"):
        fetch(server, download_if_missing=False)
    assert fetch(server) == fetch(server, download_if_missing=False) == EXPECTED[fetch]
    assert len(server.requests) == 1


@both_fetchers
@pytest.mark.parametrize("fault", ["busy", "cut", "login"])
def test_retries_and_caches_no_failure(server, tmp_path, fetch, fault):
    server.faults = [fault] * 3
    with pytest.warns(UserWarning, match="Retrying"), pytest.raises(OSError, match="Could not"):
        fetch(server, n_retries=1)
    assert list((tmp_path / "skprocrustes").iterdir()) == []
    with pytest.warns(UserWarning, match="Retrying"):
        assert fetch(server) == EXPECTED[fetch]


@pytest.mark.parametrize(
    ("fetch", "name", "body"),
    [(vectors, WIKI, b"2 2\nle 1 2\nla 1 ?\n"), (dictionary, TRAIN, b"Please log in first\n")],
)
def test_a_download_is_parsed_before_it_is_cached(server, tmp_path, fetch, name, body):
    good, server.files[name] = server.files[name], body
    with pytest.raises(OSError, match="Could not download .*: line"):
        fetch(server, n_retries=0)
    assert list((tmp_path / "skprocrustes").iterdir()) == []
    server.files[name] = good
    assert fetch(server) == EXPECTED[fetch]
    [cached] = (tmp_path / "skprocrustes").iterdir()
    cached.write_bytes(body)
    with pytest.raises(ValueError, match="delete this cached file"):
        fetch(server)


def test_only_the_first_words_are_downloaded(server):
    server.files[WIKI] = b"9000001 2\nle 1 2\n" + b"x 1 2\n" * 9_000_000
    assert vectors(server, max_words=2) == ["le", "x"]
    assert server.hung_up.wait(5)


def test_a_longer_download_serves_a_shorter_request(server):
    assert [len(vectors(server, max_words=n)) for n in (2, 1, None, 3)] == [2, 1, 3, 3]
    assert len(server.requests) == 2


def test_crawl_vectors_are_gzipped_and_progress_names_the_licence(server, capsys):
    server.files = {"/fasttext/vectors-crawl/cc.fr.300.vec.gz": gzip.compress(VECTORS)}
    space = fetch_fasttext("fr", corpus="crawl", max_words=2, **server.options)
    assert space.vectors.tolist() == [[1, 2], [3, 4]]
    assert "CC BY-SA" in capsys.readouterr().err


@pytest.mark.parametrize(("split", "name"), [("test", "en-fr.5000-6500"), ("full", "en-fr")])
def test_dictionary_splits(server, split, name):
    server.files = {f"/arrival/dictionaries/{name}.txt": b"it es\n"}
    assert fetch_muse_dictionary("en", "fr", split, **server.options) == (["it"], [["es"]])


def test_unknown_language_is_not_retried(server):
    with pytest.raises(ValueError, match="language codes"):
        fetch_muse_dictionary("en", "oc", **server.options)
    with pytest.raises(ValueError, match="language code"):
        fetch_fasttext("fr/en", **server.options)
    assert len(server.requests) == 1
