// The steps of the chosen character's running plan, as a tree.

import { el } from "./dom.js";

/** Returns an element that keeps itself up to date, and is hidden while nothing runs. */
export function stepTree(app) {
  const [list, heading] = [el("ol.steps"), el("h2", {}, "Steps")];
  const element = el("div.tree", { hidden: true }, heading, list);
  let told = "";
  const update = () => {
    const steps = app.doing.get(app.character)?.steps.filter(({ label }) => label && label !== "thinking") ?? [];
    if (told === (told = JSON.stringify(steps))) return;
    element.hidden = !steps.length;
    list.replaceChildren(...steps.map(step));
  };
  app.link.on("tasks", update);
  app.cast.addEventListener("change", update);
  return element;
}

function step({ depth, label, state }) {
  const item = el(`li.${state}`, { title: label }, label);
  item.style.paddingLeft = `${12 * depth}px`;
  return item;
}
