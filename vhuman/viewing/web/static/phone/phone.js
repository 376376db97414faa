// Mime a clip as it is, and then as it should be. Or turn the phone like a wheel.

import { button, el } from "stage/dom.js";
import { keepInView, openTool } from "stage/tool.js";
import { plot } from "./plot.js";
import { Sensors } from "./sensors.js";

const ROLES = { reference: "As it is", gesture: "As it should be" };
const EDITS = { "": "Any edit", "jump-height": "Jump height", "jump-distance": "Jump distance", stride: "Stride" };
const MOST_READINGS = 2000;

export const app = openTool("Phone");
const [sensors, curves] = [new Sensors(), new Map()];
const [editing, steering] = [app.tab("Edit"), app.tab("Steer")];
let model = null;
keepInView(app, () => (steering.hidden && model) || app.character, 5.2, 1.3);

const started = () => sensors.start().then(() => true, (error) => void app.say(error.message, true));

const clips = el("select.grow", { ariaLabel: "The clip", onchange: edit });
const kinds = el("select.grow", { ariaLabel: "The edit", onchange: edit }, Object.entries(EDITS).map(([value, text]) => el("option", { value }, text)));
const status = el("p.note", { role: "status" }, "Hold a button while you mime. Keep still for a moment before and after.");
const plots = el("div");
const holds = el("div.line", { hidden: true }, Object.keys(ROLES).map(holdButton));
const allow = button(null, "Turn on the sensors", async () => (await started()) && ([allow.hidden, holds.hidden] = [true, false]), ".primary");
const downloads = ["glb", "bvh"].map((kind) => button("download", kind.toUpperCase(), () => app.download(`edit.${kind}`), ".grow"));
editing.append(el("div.line", {}, clips, kinds), allow, holds, status, plots, el("div.line", {}, downloads));

app.link.on("hello", async () => {
  const [chosen, names] = [clips.value, (await app.ask("phone.clips"))?.clips ?? []];
  clips.replaceChildren(...names.map((name) => el("option", { value: name, selected: name === chosen }, name)));
  curves.clear();
  edit();
});

async function edit() {
  const made = await app.ask("phone.edit", { clip: clips.value, edit: kinds.value });
  if (made) model = made.model;
  if (made?.text) status.textContent = made.text;
}

function holdButton(role) {
  const element = button(null, ROLES[role], null, ".grow.hold");
  let readings = null;
  element.oncontextmenu = (event) => event.preventDefault();
  element.onpointerdown = (event) => {
    element.setPointerCapture(event.pointerId);
    [readings, element.ariaPressed] = [[], "true"];
    sensors.onreading = (reading) => readings.length < MOST_READINGS && readings.push(reading);
  };
  element.onpointerup = element.onpointercancel = () => {
    if (!readings) return;
    [sensors.onreading, element.ariaPressed] = [() => {}, "false"];
    send(role, readings);
    readings = null;
  };
  return element;
}

async function send(role, readings) {
  if (readings.length < 10) return app.say("Keep the button down while you mime.", true);
  const column = (name) => (readings.every((reading) => reading[name]) ? readings.map((reading) => reading[name]) : null);
  const fields = Object.fromEntries(["total", "acceleration", "angles"].map((name) => [name, column(name)]));
  const found = await app.ask("phone.mime", { role, times: readings.map(({ time }) => time), ...fields });
  if (!found) return;
  const all = [...curves.set(role, found).values()];
  const top = 1.25 * Math.max(0.2, ...all.flatMap(({ vertical, horizontal }) => [...vertical.map(Math.abs), ...horizontal]));
  const seconds = Math.max(...all.map(({ times }) => times.at(-1)));
  plots.replaceChildren(...Object.keys(ROLES).filter((own) => curves.has(own)).map((own) => plot(ROLES[own], curves.get(own), top, seconds)));
  status.textContent = found.notes.join(" ") || "Now mime the other.";
  if (curves.size === 2) edit();
}

const wheel = el("div.wheel");
const go = button("play", "Walk", () => (timer ? stop() : walk()), ".primary");
steering.append(el("p.note", {}, "Hold the phone upright, and turn it like a steering wheel."), wheel, go);
let timer = 0;

async function walk() {
  if (!(await started()) || timer) return;
  go.lastChild.textContent = go.ariaLabel = "Stop";
  timer = setInterval(async () => {
    const { total, acceleration } = sensors.latest;
    const turned = await app.ask("phone.steer", { up: total.map((value, k) => value - (acceleration?.[k] ?? 0)) });
    if (turned) wheel.style.rotate = `${-turned.angle}deg`;
    else stop();
  }, 50);
}

function stop() {
  clearInterval(timer);
  timer = 0;
  go.lastChild.textContent = go.ariaLabel = "Walk";
  app.link.send({ type: "phone.stop" });
}
