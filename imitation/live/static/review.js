// Trimming the last demonstration, and correcting its labels.

import { el } from "stage/dom.js";

/** Returns the panel's part, which follows the lesson. */
export function review(app, lesson) {
  const element = el("div.driving");
  let told = "";
  const update = () => {
    const { state, labels = [], trim, length } = lesson.state;
    element.hidden = state !== "idle" || !trim;
    const text = JSON.stringify([labels, trim]);
    if (element.hidden || text === told) return;
    told = text;
    const onchange = async () => {
      if (!(await app.ask("show.trim", { start: start.valueAsNumber, end: end.valueAsNumber }))) [start.value, end.value] = trim;
    };
    const [start, end] = ["Start", "End"].map((ariaLabel, k) => el("input.grow", { type: "number", min: 0, max: length, step: 0.1, value: trim[k], ariaLabel, onchange }));
    element.replaceChildren(el("div.line.small", {}, "Keep from", start, "to", end, "s"), ...labels.map((label) => row(app, label)));
  };
  lesson.addEventListener("change", update);
  update();
  return element;
}

function row(app, { event, action, time, hand, object, target, label, choices }) {
  const onchange = () => app.ask("show.label", { event, action, label: select.value });
  const options = [...new Set([label, ...choices])].map((name) => new Option(name.split(":").at(-1), name, false, name === label));
  const what = action === undefined ? `${hand} hand takes ${object}` : `${object}${target ? ` at ${target}` : ""}`;
  const select = el("select", { ariaLabel: `${action === undefined ? "Grasp of" : "Action with"} ${object}`, onchange }, options);
  return el("div.line.small", {}, el("span.soft", {}, `${time.toFixed(1)} s`), el("span.grow", {}, what), select);
}
