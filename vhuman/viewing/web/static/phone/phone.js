// Mime a clip as it is, and then as it should be. Or turn the phone like a wheel.

import { button, el } from "stage/dom.js";
import { keepInView, openTool } from "stage/tool.js";
import { plot } from "./plot.js";
import { Sensors } from "./sensors.js";

const ROLES = { reference: "As it is", gesture: "As it should be" };
const EDITS = { "": "Any edit", "jump-height": "Jump height", "jump-distance": "Jump distance", stride: "Stride" };
const MOST_READINGS = 2000;

export const app = openTool("Phone");
const sensors = new Sensors();
const [editing, steering] = [app.tab("Edit"), app.tab("Steer")];
/** The stage's edit, which every phone's page shows alike. */
let state = {};
keepInView(app, () => (steering.hidden && app.cast.puppets.has(state.model) && state.model) || app.character, 5.2, 1.3);

const started = () => sensors.start().then(() => true, (error) => void app.say(error.message, true));

const clips = el("select.grow", { ariaLabel: "The clip", onchange: edit });
const kinds = el("select.grow", { ariaLabel: "The edit", onchange: edit }, Object.entries(EDITS).map(([value, text]) => el("option", { value }, text)));
const status = el("p.note", { role: "status" });
const plots = el("div");
const holds = el("div.line", { hidden: true }, Object.keys(ROLES).map(holdButton));
const allow = button(null, "Turn on the sensors", async () => (await started()) && ([allow.hidden, holds.hidden] = [true, false]), ".primary");
const downloads = ["glb", "bvh"].map((kind) => button("download", kind.toUpperCase(), () => app.download(`edit.${kind}`, `${state.name}.${kind}`), ".grow"));
editing.append(el("div.line", {}, clips, kinds), allow, holds, status, plots, el("div.line", {}, downloads));

app.link.on("hello", async () => {
  const reply = await app.ask("phone.clips");
  if (!reply) return;
  clips.replaceChildren(...reply.clips.map((name) => new Option(name, name)));
  show(reply.state);
  edit();
});
app.link.on("phone", show);

/** A refusal is part of the state, and is shown with it. */
function edit() {
  for (const download of downloads) download.disabled = true;
  app.link.ask({ type: "phone.edit", clip: clips.value, edit: kinds.value }).catch(({ message }) => message === state.error || app.say(message, true));
}

function show(told) {
  const { clip, edit, gestures, text, error, name } = (state = told);
  [clips.value, kinds.value] = [clip, edit];
  for (const download of downloads) download.disabled = !name;
  const all = Object.values(gestures);
  const top = 1.25 * Math.max(0.2, ...all.flatMap(({ vertical, horizontal }) => [...vertical.map(Math.abs), ...horizontal]));
  const seconds = Math.max(...all.map(({ times }) => times.at(-1)));
  plots.replaceChildren(...Object.keys(ROLES).filter((role) => gestures[role]).map((role) => plot(ROLES[role], gestures[role], top, seconds)));
  const advice = ["Hold a button while you mime. Keep still for a moment before and after.", "Now mime the other.", "Editing…"];
  status.textContent = error || text || all.flatMap(({ notes }) => notes).join(" ") || advice[all.length];
  status.classList.toggle("error", Boolean(error));
}

function holdButton(role) {
  const element = button(null, ROLES[role], null, ".grow.hold");
  let readings = null;
  element.addEventListener("contextmenu", (event) => event.preventDefault());
  element.addEventListener("pointerdown", (event) => {
    element.setPointerCapture(event.pointerId);
    [readings, element.ariaPressed] = [[], "true"];
    sensors.onreading = (reading) => readings.length < MOST_READINGS && readings.push(reading);
  });
  const release = () => {
    if (!readings) return;
    [sensors.onreading, element.ariaPressed] = [() => {}, "false"];
    send(role, readings);
    readings = null;
  };
  for (const type of ["pointerup", "pointercancel"]) element.addEventListener(type, release);
  return element;
}

async function send(role, readings) {
  if (readings.length < 10) return app.say("Keep the button down while you mime.", true);
  const column = (name) => (readings.every((reading) => reading[name]) ? readings.map((reading) => reading[name]) : null);
  const fields = Object.fromEntries(["total", "acceleration", "angles"].map((name) => [name, column(name)]));
  if (await app.ask("phone.mime", { role, times: readings.map(({ time }) => time), ...fields })) edit();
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
