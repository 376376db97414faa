// The main page. It shows what the stage says that it accepts, so one with no scene file is a plain viewer.

import { App } from "./app.js";
import { Closeup } from "./closeup.js";
import { documentButtons } from "./document.js";
import { $, button, el, toggle } from "./dom.js";
import { Editor } from "./editor.js";
import { Outline } from "./outline.js";
import { Pointer } from "./pointer.js";
import { Ports } from "./ports.js";
import { Scrubber } from "./scrubber.js";
import { Touches } from "./touches.js";

const SIDES = { RightHand: "r", LeftHand: "l" };

export const app = start();

function start() {
  try {
    return new App();
  } catch (error) {
    $("#hint").textContent = "This browser has no WebGL 2. Turn on its hardware acceleration, or use another.";
    throw error;
  }
}

const { cast, link, view } = app;
view.covered = 56;
const closeup = new Closeup(view, bodies);
const tools = el("div.tools.card");
$(".viewer").append(closeup.element, tools);

let isBuilt = false;
link.on("hello", (hello) => {
  document.title = `${hello.title} · vhuman`;
  $("h1").textContent = hello.title;
  if (!isBuilt) build(hello);
  isBuilt = true;
});
app.report();
link.on("event", ({ kind, character, object, grasp }) => {
  if (kind === "grasp" && grasp) app.say(`${character} holds ${object} in a ${grasp} grasp`);
});

function bodies() {
  const characters = cast.ofKind("character").filter(({ root }) => root.visible);
  return characters.map((puppet) => {
    const holds = cast.shown.holds.filter(({ character }) => character === puppet.facts.name);
    const held = Object.fromEntries(holds.map(({ hand, object }) => [SIDES[hand], object]));
    return { name: puppet.facts.name, joint: (name) => puppet.joint(name), holds: held };
  });
}

function build({ accepts, pages, scripts }) {
  const layer = (picture, label, isOn, part) =>
    toggle(picture, label, isOn, (isWanted) => {
      part(isWanted);
      view.redraw();
    });
  const touches = new Touches(app);
  tools.append(
    layer("hand", "Close-up", true, (isOn) => (closeup.isWanted = isOn)),
    layer("sensor", "Sensors", false, (isOn) => (touches.sensors.visible = isOn)),
    layer("contact", "Contacts", false, (isOn) => (touches.contacts.visible = isOn)),
    button("frame", "Fit", () => view.frame(cast.box())),
  );
  $("nav").append(...pages.map(({ name, title }) => el("a.button", { href: `/${encodeURIComponent(name)}/` }, title)));
  if (accepts.includes("restart")) {
    const pointer = (app.pointer = new Pointer(app));
    const ports = new Ports(app, pointer);
    tools.firstChild.after(layer("port", "Ports", false, (isOn) => ports.show(isOn)));
    new Outline(app, pointer, ports);
    new Editor(app);
    new Scrubber(app);
    $("nav").prepend(...documentButtons(app));
    $("nav").append(
      button("stop", "Stop", () => app.ask("cancel")),
      button("restart", "Restart", () => app.ask("restart")),
      button("download", "Download GLB", () => app.download("take.glb", `${app.title}.glb`), ".primary"),
    );
  } else if (!scripts.length) {
    $("aside").hidden = true;
    $(".viewer").style.gridColumn = "1 / -1";
  }
  for (const script of scripts) import(script).then(({ install }) => install(app));
}
