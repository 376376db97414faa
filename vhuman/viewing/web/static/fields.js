// The fields for a plan's parameters. Those that it only hands on to other plans are folded away.

import { el } from "./dom.js";

export class Fields {
  #own = el("div.fields");
  #others = el("div.fields");
  #more = el("details", {}, el("summary.small", {}, "More parameters"), this.#others);
  #names = el("datalist", { id: "scene-names" });
  #values = new Map();
  #shown = "";
  element = el("div.parameters", { hidden: true }, this.#own, this.#more, this.#names);

  constructor({ cast }) {
    cast.addEventListener("change", () => this.#names.replaceChildren(...[...cast.puppets.keys()].slice(0, 200).map((name) => new Option(name))));
    this.element.addEventListener("input", ({ target }) => this.#values.set(target.name, target.value));
  }

  /** Of the fields that are filled in. */
  get values() {
    return Object.fromEntries([...this.#values].filter(([, value]) => value.trim()));
  }

  set values(values) {
    [this.#values, this.#shown] = [new Map(Object.entries(values)), ""];
    this.element.hidden = true;
  }

  /** `parameters` are those of the stage's reply to a check. */
  show(parameters) {
    if (this.#shown === (this.#shown = JSON.stringify(parameters))) return;
    this.#values = new Map(parameters.map(({ name }) => [name, this.#values.get(name) ?? ""]));
    const [own, others] = [true, false].map((isOwn) => parameters.filter(({ own }) => own === isOwn));
    this.#own.replaceChildren(...own.map((parameter) => this.#field(parameter)));
    this.#others.replaceChildren(...others.map((parameter) => this.#field(parameter)));
    this.#more.hidden = !others.length;
    this.element.hidden = !own.length && !Object.keys(this.values).length;
  }

  #field({ name, required, default: usual }) {
    const input = el("input", { name, required, value: this.#values.get(name), placeholder: required ? "required" : (usual ?? "") });
    input.setAttribute("list", this.#names.id);
    return el("label", {}, el("span", {}, name), input);
  }
}
