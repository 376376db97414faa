// The Scene tab: who is there and what they are doing, and the objects.

import { $, button, el, icon, single } from "./dom.js";
import { dropzone } from "./dropping.js";
import { showProperties } from "./properties.js";
import { stepTree } from "./steps.js";

const MOST_ROWS = 200;

export class Outline {
  #app;
  #pointer;
  #ports;
  #characters = el("div");
  #warnings = el("details.warnings", { hidden: true, open: true });
  #objects = el("div");
  #furniture = el("details");
  #told = new Map();
  #failures = new Map(); // each character's, until it is given another task

  constructor(app, pointer, ports) {
    [this.#app, this.#pointer, this.#ports] = [app, pointer, ports];
    app.tab("Scene").append(this.#characters, this.#objects, this.#furniture, this.#warnings, stepTree(app), dropzone(app, pointer));
    const update = () => this.#update();
    app.cast.addEventListener("change", update);
    app.cast.addEventListener("pose", update);
    ports.addEventListener("change", update);
    app.link.on("tasks", update);
    app.link.on("event", ({ kind, character, plan, reason }) => {
      if (kind === "failure") this.#failures.set(character, `${character}: ${plan} failed: ${reason}`);
      if (kind === "failure") update();
    });
    app.link.on("tasks", () => app.doing.forEach(({ tasks }, name) => tasks.length && this.#failures.delete(name)));
    app.link.on("warnings", ({ texts }) => {
      this.#warnings.replaceChildren(el("summary", {}, heading(`Warnings (${texts.length})`)), ...texts.map((text) => el("p.small", {}, text)));
      this.#warnings.hidden = !texts.length;
    });
  }

  #update() {
    const { cast, doing, character, holds, orders } = this.#app;
    const things = cast.ofKind("object").filter(({ facts }) => !facts.opens || facts.link === facts.name);
    things.sort((a, b) => a.facts.name.localeCompare(b.facts.name, undefined, { numeric: true }));
    const [loose, fixed] = [true, false].map((isLoose) => things.filter(({ facts }) => isLoose === (!facts.fixed || facts.opens)));
    const states = cast.ofKind("character").map(({ facts: { name } }) => [name, stateOf(doing.get(name))]);
    const [urls, held] = [things.map(({ facts }) => facts.url), holds.map(({ hand, object }) => [hand, object])];
    const failures = states.filter(([, state]) => state === "ready").flatMap(([name]) => this.#failures.get(name) ?? []);
    const notes = () => failures.map((text) => el("p.small.error", {}, text));

    this.#fill(this.#characters, [states, character, failures], () => [heading("Characters"), ...states.map((s) => this.#character(...s)), ...notes()]);
    this.#fill(this.#objects, [urls, held, this.#ports.isShown], () => [heading("Objects"), ...this.#rows(loose)]);
    this.#fill(this.#furniture, urls, () => [el("summary", {}, heading(`Furniture (${fixed.length})`)), ...this.#rows(fixed)]);
    this.#furniture.hidden = !fixed.length;
    const load = orders.load();
    const advice = load ? `Click a surface to put ${load} down` : "Click an object to pick it up";
    $("#hint").textContent = `${advice}, or the floor to walk. Shift queues the order. Drag an object to move it.`;
  }

  /** Only when what it tells has changed, so that a button stays under the pointer. The keyboard keeps its place. */
  #fill(element, facts, build) {
    const text = JSON.stringify(facts);
    if (this.#told.get(element) === text) return;
    this.#told.set(element, text);
    const stops = () => [...element.querySelectorAll("button, summary, [tabindex]")];
    const focused = stops().indexOf(document.activeElement);
    element.replaceChildren(...build());
    stops()[focused]?.focus({ preventScroll: true });
  }

  #character(name, state) {
    const onclick = () => (this.#app.character = name);
    const properties = { role: "button", tabIndex: 0, onclick, onkeydown: ({ key }) => ["Enter", " "].includes(key) && onclick() };
    const parts = [icon("person"), el("span.name", {}, name), el("span.soft", {}, state), this.#properties(name)];
    return el(name === this.#app.character ? "div.row.chosen" : "div.row", properties, parts);
  }

  #properties(name) {
    return button("sliders", `Properties of ${name}`, () => showProperties(this.#app, this.#app.cast.puppets.get(name).facts), ".bare");
  }

  #rows(puppets) {
    const app = this.#app;
    return puppets.slice(0, MOST_ROWS).map((puppet) => {
      const { name: object, fixed, opens, mass } = puppet.facts;
      const hold = app.holds.find((entry) => entry.object === object);
      const weight = mass < 1 ? `${Math.round(1000 * mass)} g` : `${mass.toFixed(1)} kg`;
      const state = hold ? "held" : !fixed && weight;
      return el(
        "div.row",
        { onpointerenter: () => this.#pointer.light(puppet), onpointerleave: () => this.#pointer.light() },
        [icon(fixed ? "furniture" : "object"), el("span.name", { title: object }, object), el("span.soft", {}, state)],
        !fixed && this.#ports.isShown && button("copy", "Copy the ports as XML", () => this.#ports.copy(object), ".bare"),
        hold && button(null, "Put down", single((event) => app.orders.putDown(event, object))),
        !hold && !fixed && button(null, "Pick up", single((event) => app.orders.pickUp(event, object))),
        opens && ["Open", "Close"].map((label) => button(null, label, single((event) => app.orders.run(event, label.toLowerCase(), { object })))),
        !puppet.facts.link && !object.includes("/") && this.#properties(object),
        button("remove", `Remove ${object}`, single(() => app.ask("remove", { name: object })), ".bare"),
      );
    });
  }
}

const heading = (text) => el("h2", {}, text);

function stateOf({ thinking, tasks } = { tasks: [] }) {
  if (!tasks.length) return "ready";
  return `${tasks[0].plan}${thinking ? ", thinking…" : ""}${tasks.length > 1 ? ` (${tasks.length - 1} more)` : ""}`;
}
