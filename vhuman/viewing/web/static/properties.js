// The dialog for an object's size, heading and mass, and for a character's height and rig.

import { showDialog } from "./dialog.js";
import { button, el } from "./dom.js";

const rounded = (number) => Number(number.toPrecision(4));

export const sizeOf = ({ bounds: [low, high] }) => high.map((end, axis) => end - low[axis]);

export const spelled = (size) => (Math.max(...size) < 2 ? `${size.map((side) => +(100 * side).toFixed(1)).join(" × ")} cm` : `${size.map((side) => +side.toFixed(2)).join(" × ")} m`);

/** `facts` is an entry of the scene message. */
export function showProperties(app, facts) {
  const fields = [];
  const field = (label, name, value, factor = 1) => {
    const input = el("input", { type: "number", step: "any", required: true, value: rounded(value / factor) });
    fields.push(() => input.valueAsNumber !== rounded(value / factor) && [name, input.valueAsNumber * factor]);
    return el("label", {}, el("span", {}, label), input);
  };
  const note = el("p.small.error", { role: "status" });
  const send = async (changes) => {
    try {
      if (Object.keys(changes).length) await app.link.ask({ type: "edit", name: facts.name, ...changes });
      dialog.close();
    } catch ({ message }) {
      note.textContent = message;
    }
  };
  const parts = [];
  if (facts.kind === "character") {
    parts.push(el("div.fields", {}, field("Height in cm", "height", facts.height, 0.01)));
    if (facts.rig) parts.push(button("person", "Use the built-in human", () => send({ builtin: true })));
  } else {
    const { elements } = app.cast.puppets.get(facts.name).transforms[0];
    const heading = Math.round((Math.atan2(elements[8], elements[10]) * 180) / Math.PI);
    const fixed = el("input", { type: "checkbox", checked: facts.fixed });
    fields.push(() => fixed.checked !== facts.fixed && ["fixed", fixed.checked]);
    const numbers = [field("Longest side in cm", "size", Math.max(...sizeOf(facts)), 0.01), field("Heading in degrees", "heading", heading), field("Mass in kg", "mass", facts.mass)];
    parts.push(el("p.soft.small", {}, spelled(sizeOf(facts))), el("div.fields", {}, numbers), el("label.line", {}, fixed, "Fixed in place, as furniture"));
    parts.push(button(null, "Swap its Y and Z axes", () => send({ swap: true })));
  }
  const onsubmit = (event) => {
    event.preventDefault();
    send(Object.fromEntries(fields.map((read) => read()).filter(Boolean)));
  };
  const dialog = showDialog(facts.name, el("form.driving", { onsubmit }, parts, note, el("button.primary", { type: "submit" }, "Apply")));
  dialog.querySelector("input").select();
}
