// The pad. A letter is over once the pen has stayed up for a while, or has written beside it.

import { button, el } from "stage/dom.js";
import { keepInView, openTool } from "stage/tool.js";

const LIFTED = 1200; // milliseconds, which leave time to dot an i or to cross an f
const APART = 0.5; // of a letter's size: a stroke that lies this far to its side begins the next one
const SMALLEST = 0.15; // pad heights: the size that a dot or a short dash counts as
const STYLE = ["size", "speed", "emphasis", "direction"];

export const app = openTool("Pen");
keepInView(app, () => app.character);

const pad = el("canvas", { id: "pad", width: 640, height: 480, ariaLabel: "The pad" });
const paper = Object.assign(pad.getContext("2d"), { lineCap: "round", strokeStyle: "#1b2130" });
const status = el("p.note", { role: "status" }, "Write a letter. How you write it is how it is done.");
const meters = STYLE.map((name) => el("meter", { value: 0.5, ariaLabel: name }));
const legend = el("ul.legend");
const teaching = el("input.grow", { placeholder: "Teach a symbol", maxLength: 40, ariaLabel: "The symbol to teach" });
app.tab("Write").append(
  pad,
  status,
  el("div.style", {}, STYLE.flatMap((name, k) => [name, meters[k]])),
  legend,
  el("div.line", {}, teaching, button("download", "Download the handwriting", () => app.download("handwriting.json"), ".bare")),
  button(null, "Calibrate to my last letters", async () => {
    const { letters } = (await app.ask("pen.calibrate")) ?? {};
    if (letters) status.textContent = `Your last ${letters} letters now span each range.`;
  }),
);

let names = new Map();
app.link.on("hello", async () => {
  names = new Map(Object.entries((await app.ask("pen.gestures"))?.gestures ?? {}));
  legend.replaceChildren(...[...names].map(([symbol, name]) => el("li", {}, el("b", {}, symbol), ` ${name}`)));
});
app.link.on("gesture", ({ avatar, symbol, style }) => {
  status.textContent = `${avatar}: ${symbol}, ${names.get(symbol) ?? ""}`;
  style.forEach((value, k) => (meters[k].value = value));
});

const strokes = [];
let [pointer, timer] = [null, 0];

/** In pad heights, with y up. A mouse, and a finger on most screens, has no pressure. */
function sample({ clientX, clientY, timeStamp, pressure, pointerType }) {
  const { left, bottom, height } = pad.getBoundingClientRect();
  const felt = pointerType === "pen" || (pointerType === "touch" && pressure > 0 && pressure < 1 && pressure !== 0.5);
  return [(clientX - left) / height, (bottom - clientY) / height, timeStamp / 1000, felt ? pressure : null];
}

function extend(event) {
  const stroke = strokes.at(-1);
  draw(stroke, stroke.push(sample(event)) - 1);
}

/** The piece that ends at sample `k`. */
function draw(stroke, k) {
  paper.lineWidth = 2 + 14 * (stroke[k][3] ?? 0.4);
  paper.beginPath();
  for (const [x, y] of [stroke[k - 1] ?? stroke[k], stroke[k]]) paper.lineTo(x * pad.height, (1 - y) * pad.height);
  paper.stroke();
}

function isBeside(stroke, letter) {
  const span = (samples, axis) => [Math.min, Math.max].map((end) => end(...samples.map((row) => row[axis])));
  const [[left, right], [bottom, top], [from, to]] = [span(letter.flat(), 0), span(letter.flat(), 1), span(stroke, 0)];
  return Math.max(from - right, left - to) > APART * Math.max(right - left, top - bottom, SMALLEST);
}

function lift() {
  const stroke = strokes.at(-1);
  if (strokes.length > 1 && isBeside(stroke, strokes.slice(0, -1))) {
    finish(strokes.splice(0, strokes.length - 1));
    paper.clearRect(0, 0, pad.width, pad.height);
    stroke.forEach((_, k) => draw(stroke, k));
  }
  [pointer, timer] = [null, setTimeout(() => finish(strokes.splice(0)), LIFTED)];
}

pad.addEventListener("pointerdown", (event) => {
  if (pointer !== null) return;
  clearTimeout(timer);
  if (!strokes.length) paper.clearRect(0, 0, pad.width, pad.height);
  pad.setPointerCapture((pointer = event.pointerId));
  strokes.push([]);
  extend(event);
});
pad.addEventListener("pointermove", (event) => {
  if (event.pointerId !== pointer) return;
  const all = event.getCoalescedEvents?.() ?? [];
  (all.length ? all : [event]).forEach(extend);
});
for (const type of ["pointerup", "pointercancel"]) {
  pad.addEventListener(type, (event) => event.pointerId === pointer && lift());
}

async function finish(letter) {
  const [symbol, written] = [teaching.value.trim(), letter.map((own) => own.map((row) => row.map((v) => v && +v.toFixed(4))))];
  if (symbol) {
    const { samples } = (await app.ask("pen.teach", { symbol, strokes: written })) ?? {};
    if (samples) status.textContent = `${symbol} has ${samples} sample${samples > 1 ? "s" : ""}. Empty the field to gesture.`;
    return;
  }
  const read = await app.ask("pen.read", { strokes: written });
  if (read) app.ask("gesture", { symbol: read.symbol, style: read.style });
}
