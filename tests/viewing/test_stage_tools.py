"""The stage's pad, its phone's page and its shows, in Chromium."""

from pathlib import Path

import numpy as np
import phones
import pytest
from browsing import PHONE, chromium, keep, opened, until_true
from performances import real
from scribbles import W
from serving import Caller, Driver, director_of, fetch, served, ticking
from wearing import until

from vhuman.formats.readers.bvh import read_channels
from vhuman.imitation.devices.landmarks import landmarks_of, model_hand
from vhuman.performing.creature.creature import load_creature
from vhuman.performing.creature.driver import CreatureAct
from vhuman.performing.creature.mapping import find_mapping
from vhuman.performing.feeds import inputs
from vhuman.performing.troupe import Troupe
from vhuman.support.errors import InputError
from vhuman.viewing.web.clients import Client
from vhuman.viewing.web.troupe import WebPerformance

AS_ON_IOS = (
    "DeviceMotionEvent.requestPermission = async () => ((window.asked = navigator.userActivation.isActive), 'granted');"
)
# Timers of about a second run only when the test lets time pass, so that a pause is as long on any machine.
HELD_TIMERS = """{
  const [set, clear, held] = [setTimeout, clearTimeout, new Set()];
  window.setTimeout = (run, left) => (left > 300 && left < 2000 ? [...held.add({ run, left })].at(-1) : set(run, left));
  window.clearTimeout = (timer) => held.delete(timer) || clear(timer);
  window.pass = (time) => [...held].forEach((timer) => (timer.left -= time) <= 0 && held.delete(timer) && timer.run());
}"""
SENSE = """({ times, total, acceleration, angles }) => times.forEach((time, k) => {
  const [vector, [alpha, beta, gamma]] = [([x, y, z]) => ({ x, y, z }), angles[k]];
  dispatchEvent(new DeviceOrientationEvent("deviceorientation", { alpha, beta, gamma }));
  const readings = { acceleration: vector(acceleration[k]), accelerationIncludingGravity: vector(total[k]) };
  const event = new DeviceMotionEvent("devicemotion", readings);
  dispatchEvent(Object.defineProperty(event, "timeStamp", { value: 1000 * time }));
})"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


def test_a_letter_on_the_pad_reaches_every_client_as_its_encoding(browser, tmp_path):
    def write(stroke):
        points = [box["x"], box["y"] + 0.8 * box["height"]] + np.array(stroke) * box["height"] * [1, -1]
        for k, (x, y) in enumerate(points):
            kind = "mousePressed" if k == 0 else "mouseReleased" if k == len(points) - 1 else "mouseMoved"
            event = {"type": kind, "x": x, "y": y, "button": "left", "buttons": 1, "pointerType": "pen", "force": 0.9}
            pen.send("Input.dispatchMouseEvent", event)

    with served(tmp_path) as server, opened(browser, server.url("pen"), HELD_TIMERS) as page, Caller(server) as other:
        page.get_by_text("thumbs-up").wait_for()
        box, pen = page.get_by_label("The pad").bounding_box(), page.context.new_cdp_session(page)
        write([(0.25, 0.42), (0.21, 0.47), (0.16, 0.46), (0.13, 0.4), (0.13, 0.25), (0.13, 0), (0.13, 0)])
        page.evaluate("pass(900)")
        write([(0.05, 0.27), (0.13, 0.27), (0.22, 0.27), (0.22, 0.27)])
        write(0.55 * W[::5][[*range(9), 8]] + [0.6, 0])
        assert other.until("gesture")["symbol"] == "f"
        page.evaluate("pass(1500)")
        sent = other.until("gesture")
        assert (sent["avatar"], sent["symbol"]) == ("Body", "w") and sent["style"][0] > 0.6 and sent["style"][2] > 0.95
        until(lambda: server.stage.scene["Body"].joint("r_wrist")[0][1] > 1.45)
        keep(page, "pen")
        assert other.until("event", lambda event: event["kind"] in ("success", "failure"))["kind"] == "success"


def test_a_phone_mimes_an_edit_and_then_steers(browser, tmp_path):
    rng = np.random.default_rng(2)
    with served(tmp_path) as server, opened(browser, server.url("phone"), AS_ON_IOS, **PHONE) as page:
        server.stage.call(lambda: [server.stage.scene.remove(name) for name in ("Can", "Table")]).result()
        page.get_by_role("button", name="Turn on the sensors").click()
        page.evaluate(SENSE, phones.browser(phones.mime(rng, 0.0), "ios"))
        for name, height in (("As it is", 0.1), ("As it should be", 0.25)):
            page.get_by_role("button", name=name).hover()
            page.mouse.down()
            page.evaluate(SENSE, phones.browser(phones.mime(rng, height, rate=60), "ios"))
            page.mouse.up()
            page.get_by_label(f"{name}: 1 hop").wait_for()
        said = page.get_by_text("jump height ×").text_content()
        assert float(said.partition("×")[2][:4]) == pytest.approx(2.5, rel=0.05) and page.evaluate("asked")
        until(lambda: server.stage._guests["the edit"].transforms[0, 1, 3] > 1.3)
        keep(page, "miming")
        edited, client = fetch(server, "/download/edit.bvh")[1], server.stage.clients[0]
        server._loop.call_soon_threadsafe(server._connections[0].drop)
        until(lambda: client.is_gone and "the edit" not in server.stage._guests)
        until(lambda: "the edit" in server.stage._guests)
        with page.expect_download() as download:
            page.get_by_role("button", name="BVH").click()
        assert download.value.suggested_filename == f"jump-jump-height-x{said.partition('×')[2][:4]}.bvh"
        assert download.value.path().read_bytes() == edited and edited.startswith(b"HIERARCHY")
        page.get_by_label("The clip").select_option("walk")
        page.locator("p.note.error").wait_for()
        assert page.get_by_role("button", name="BVH").is_disabled()

        page.get_by_role("tab", name="Steer").click()
        page.evaluate(
            SENSE, {"times": [9], "total": [[-4.9, -8.5, 0]], "acceleration": [[0, 0, 0]], "angles": [[0, 0, 0]]}
        )
        page.get_by_role("button", name="Walk").click()
        until(lambda: server.stage.scene["Body"].heading > 40)
        page.close()
        until(lambda: not server.stage.scene.tasks)


def test_the_download_is_the_last_edit_on_the_clips_own_skeleton_or_nothing(tmp_path):
    rng, clip = np.random.default_rng(2), real("mocap/16_01.bvh")
    with Driver(director_of(tmp_path, clips=[clip]), paused=True) as stage:
        for role, height in (("reference", 0.1), ("gesture", 0.2)):
            stage.do("phone.mime", role=role, **phones.browser(phones.mime(rng, height), "android"))
        assert stage.do("phone.edit", clip=clip.name, edit="jump-height")["factor"] == pytest.approx(2, rel=0.05)
        stage.live.clients = (second := Client(2, lambda: None),)
        stage.client = second
        assert "×" in stage.do("phone.clips")["state"]["text"]
        (tmp_path / "edit.bvh").write_bytes(stage.download("edit.bvh"))
        source, edited = read_channels(clip), read_channels(tmp_path / "edit.bvh")
        assert (edited.hierarchy, edited.step) == (source.hierarchy, source.step)
        assert edited.table[:, 1].max() > source.table[:, 1].max() + 2

        assert not stage.ask("phone.edit", clip="walk", edit="jump-height")["ok"]
        with pytest.raises(InputError, match="refused, so there is no file"):
            stage.download("edit.bvh")


def test_a_page_plays_a_creatures_clip(browser):
    act = CreatureAct(find_mapping(load_creature(Path("newt")), "right", ["jaw", "tail1"]))
    show = WebPerformance(Troupe([(act, inputs().open_hands({"r": "browser"}, {}, None))], keep=False))
    with ticking(show.stage) as server, opened(browser, server.url()) as page, Caller(server) as performer:
        assert performer.ask("troupe.join")["plays"] == ["newt"]
        assert performer.ask("hands", time=0, right=landmarks_of(model_hand("r"), np.zeros((15, 3))).tolist())["ok"]
        until_true(page, "app.cast.puppets.get('newt')?.root.children.length")
        busy = []  # on a slow machine the clip is over before the click returns
        show.stage.on_tick(lambda dt: busy.append(act.busy))
        page.get_by_role("button", name="Bite").click()
        until(lambda: any(busy))
        keep(page, "creature")
