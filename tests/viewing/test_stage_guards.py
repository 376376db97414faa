"""What the stage refuses. Every request goes to a stage that the test has started on loopback."""

import json
import socket
import ssl

import pytest
from serving import Caller, block_obj, fetch, served, upload
from wearing import until
from websockets.exceptions import ConnectionClosed, InvalidStatus

from vhuman.viewing.web.messages import MOST_MESSAGE, MOST_RATE, MOST_UPLOAD

HANDSHAKE = b"""GET /ws HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r
Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("home")
    (folder / "scene").mkdir()
    (folder / "private.obj").write_bytes(block_obj())
    (folder / "private.xml").write_text('<plan><Wait duration="0.1"/></plan>')
    (folder / "private.mtl").write_text("newmtl paint\nKd 0.25 0.5 0.75\n")
    (folder / "private.bin").write_bytes(bytes(36))
    (folder / "scene" / "own.obj").write_bytes(block_obj())
    (folder / "scene" / "link.obj").symlink_to(folder / "private.obj")
    return folder


@pytest.fixture(scope="module")
def server(folder):
    with served(folder / "scene") as server:
        yield server


def test_it_listens_on_loopback_and_answers_only_to_its_own_name_and_pages(server):
    assert [address[0] for address in server._runner.addresses] == ["127.0.0.1"]
    assert fetch(server, "/", {"Host": f"localhost:{server.port}"})[0] == 200
    for header in ({"Host": "other.example"}, {"Origin": "http://other.example"}, {"Sec-Fetch-Site": "cross-site"}):
        assert fetch(server, "/", header)[0] == 403
    for origin in ("http://other.example", f"http://127.0.0.1:{server.port + 1}", "null"):
        with pytest.raises(InvalidStatus, match="403"), Caller(server, origin=origin):
            pass


def test_a_host_turns_on_tls_and_a_token(tmp_path):
    tls = ssl.create_default_context()
    tls.check_hostname, tls.verify_mode = False, ssl.CERT_NONE
    with served(tmp_path, host="127.0.0.1") as server:
        token = server.url().partition("?")[2]
        assert server.url().startswith("https://") and len(token) > 24
        assert [fetch(server, path, tls=tls)[0] for path in ("/", "/ws", "/?token=x", f"/?{token}")] == [401] * 3 + [
            200
        ]
        with Caller(server, ssl=tls) as caller:
            assert caller.until("hello")["version"] == 1
        for origin in ("http://127.0.0.1", f"http://127.0.0.1:{server.port}", f"wss://127.0.0.1:{server.port}"):
            with Caller(server, ssl=tls, origin=origin) as engine:
                assert engine.until("hello")["version"] == 1
        assert fetch(server, f"/?{token}", {"Origin": "http://other.example"}, tls=tls)[0] == 403

        cookie = {"Cookie": f"{server._guard._cookie}={token.partition('=')[2]}"}
        assert fetch(server, "/", cookie, tls=tls)[0] == 200
        assert fetch(server, "/", cookie | {"Origin": "http://127.0.0.1"}, tls=tls)[0] == 403


@pytest.mark.parametrize(
    "path", ["/stage/../server.py", "/stage/%2e%2e/server.py", "/hands/../showing.py", "/table.xml"]
)
def test_only_the_pages_files_are_served(server, path):
    assert fetch(server, path)[0] == 404


def test_a_message_cannot_name_a_file_outside_the_scenes_folder(server, folder):
    with Caller(server) as caller:
        assert caller.ask("add", name="Own", object={"model": "own.obj"})["ok"]
        for model in ("../private.obj", str(folder / "private.obj"), "link.obj", "../absent.obj"):
            assert "outside the folders" in caller.ask("add", name="Other", object={"model": model})["error"]
        assert "outside the folders" in caller.ask("run", plan="../private.xml")["error"]
        assert not caller.ask("plan.run", text='<plan><call plan="../private.xml"/></plan>')["ok"]


def test_an_upload_cannot_refer_to_a_file_outside_itself(server, folder):
    painted = f"mtllib {folder / 'private.mtl'}\nusemtl paint\n".encode() + block_obj()
    own = painted.replace(str(folder).encode() + b"/", b"")
    for name, files, is_painted in (
        ("with", {"with.obj": own, "private.mtl": (folder / "private.mtl").read_bytes()}, True),
        ("without", {"without.obj": painted}, False),
    ):
        assert upload(server, files)[0] == 200
        with Caller(server) as caller:  # which reads it again
            assert is_painted or caller.ask("restart")["ok"]
        colour = server.stage.scene[name]._thing.shape.surfaces[0].material.color
        assert (colour[2] > 2 * colour[0]) == is_painted

    document = {
        "asset": {"version": "2.0"},
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"uri": str(folder / "private.bin"), "byteLength": 36}],
    }
    status, answer = upload(server, {"thing.gltf": json.dumps(document).encode()})
    assert status == 400 and b"private.bin" in answer and b"no area" not in answer


def test_a_bad_or_large_upload_is_refused_with_the_cause(server):
    assert upload(server, {"notes.txt": b"hello"})[1].startswith(b"the upload holds no models")
    status, answer = upload(server, {"../../cut.glb": b"glTF\2\0\0\0"})
    assert status == 400 and answer.startswith(b"cut.glb")
    status, answer = fetch(server, "/upload", {"Content-Length": str(MOST_UPLOAD + 1)}, b"")
    assert status == 413 and b"64 MB" in answer


def test_bad_messages_are_answered_and_a_flood_is_cut(server):
    with Caller(server) as caller:
        for text, cause in (("{", "not JSON"), ("[" * 99999, "nests"), ("[]", "no type"), ('{"a":NaN}', "no number")):
            caller.socket.send(text)
            assert cause in caller.until("reply")["error"]
        for _ in range(4 * MOST_RATE):
            caller.socket.send('{"type":"seen","poses":1e9}')
        assert f"the limit is {MOST_RATE} a second" in caller.until("reply")["error"]
        caller.socket.send(" " * (MOST_MESSAGE + 10))
        with pytest.raises(ConnectionClosed):
            caller.until("nothing")


def test_a_stalled_client_holds_nobody_up_and_keeps_nothing_waiting(server):
    stalled = socket.socket()
    stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
    stalled.connect(("127.0.0.1", server.port))
    until(lambda: not server.stage.clients)
    stalled.sendall(HANDSHAKE)
    until(lambda: server.stage.clients)
    with Caller(server) as caller:
        first = caller.until("poses")["tick"]
        caller.until("poses", lambda poses: poses["tick"] > first + 120)
    connection = server._connections[0]
    assert connection._sent < 100 and len(connection.client.outbox) < 10
    stalled.close()
    until(lambda: not server.stage.clients)


def test_a_client_that_leaves_during_its_handshake_is_no_fault(server, caplog):
    for _ in range(20):
        with socket.create_connection(("127.0.0.1", server.port)) as link:
            link.sendall(HANDSHAKE)
    with Caller(server) as caller:
        caller.until("poses")
    assert not caplog.records
