// What the parts of the main page share: the connection, the view, the chosen character, tabs and notices.

import { Cast } from "./cast.js";
import { $, el, save } from "./dom.js";
import { Link } from "./link.js";
import { Orders } from "./orders.js";
import { View } from "./view.js";

export class App {
  view = new View($("#view"));
  link = new Link();
  cast = new Cast(this.view, this.link);
  orders = new Orders(this);
  hello = null;
  /** What is under the pointer, on a stage that takes orders. */
  pointer = null;
  /** The name of the scene that is open. */
  title = "";
  /** What each character is doing, by name. */
  doing = new Map();
  #chosen = null;

  constructor() {
    this.link.on("hello", (hello) => (this.hello = hello));
    this.link.on("tasks", ({ characters }) => (this.doing = new Map(characters.map((entry) => [entry.name, entry]))));
  }

  /** Show the state of the connection, notices and failures. */
  report() {
    const { link } = this;
    link.on("hello", () => Object.assign($("#status"), { textContent: "Connected", className: "live" }));
    link.on("close", () => Object.assign($("#status"), { textContent: "Reconnecting", className: "" }));
    link.on("notice", ({ text, error }) => this.say(text, error));
    let warned = [];
    link.on("warnings", ({ texts }) => {
      for (const text of texts.filter((text) => !warned.includes(text)).slice(-2)) this.say(text, false, 9).classList.add("warning");
      warned = texts;
    });
    link.on("reply", ({ error }) => error && this.say(error, true));
    link.on("event", ({ kind, character, plan, reason }) => kind === "failure" && this.say(`${character}: ${plan} failed: ${reason}`, true));
  }

  /** The name of the character that takes the orders. */
  get character() {
    const names = this.cast.ofKind("character").map(({ facts }) => facts.name);
    return names.includes(this.#chosen) ? this.#chosen : names[0];
  }

  set character(name) {
    this.#chosen = name;
    this.cast.dispatchEvent(new Event("change"));
  }

  /** What it holds just now. */
  get holds() {
    return this.cast.latest.holds.filter(({ character }) => character === this.character);
  }

  /** Send a message for the chosen character. An error is shown, and gives null. */
  async ask(type, fields = {}) {
    try {
      return await this.link.ask({ type, character: this.character, ...fields });
    } catch (error) {
      this.say(error.message, true);
      return null;
    }
  }

  /** Show a notice. Returns its element, which a caller removes that has asked for no time limit. */
  say(text, isError = false, seconds = isError ? 9 : 4) {
    const toast = el(isError ? "div.toast.error" : "div.toast", {}, text[0].toUpperCase() + text.slice(1));
    $("#toasts").replaceChildren(...[...$("#toasts").children].slice(-1), toast);
    if (seconds) setTimeout(() => toast.remove(), 1000 * seconds);
    return toast;
  }

  /** The response, or else null and a notice of why not. `label` is shown meanwhile. */
  async fetch(label, address, options) {
    const toast = this.say(label, false, 0);
    try {
      const response = await fetch(address, options);
      if (response.ok) return response;
      this.say(await response.text(), true);
    } catch {
      this.say("The stage cannot be reached.", true);
    } finally {
      toast.remove();
    }
    return null;
  }

  async download(name, as = name) {
    const response = await this.fetch(`Preparing ${as}…`, `/download/${name}`);
    if (response) save(await response.blob(), as);
  }

  /** Add a tab, and return its panel. */
  tab(title) {
    const [list, panel] = [$("[role=tablist]"), el("section", { id: title.toLowerCase(), role: "tabpanel" })];
    const tab = el("button", { role: "tab", ariaSelected: `${!list.children.length}` }, title);
    tab.addEventListener("click", () => {
      for (const other of list.children) other.ariaSelected = `${other === tab}`;
      for (const other of document.querySelectorAll("[role=tabpanel]")) other.hidden = other !== panel;
      panel.dispatchEvent(new Event("open"));
    });
    panel.hidden = list.children.length > 0;
    list.append(tab);
    list.parentNode.append(panel);
    return panel;
  }
}
