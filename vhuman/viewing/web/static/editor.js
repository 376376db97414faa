// The Plan tab: a text area over a coloured copy of its text. The stage checks the plan as it is typed.

import { button, el, save } from "./dom.js";

const PAUSE = 350; // milliseconds after the last key
const TOKENS = /(?<comment><!--.*?(?:-->|$))|(?<element><\/?[\w-]+|\/?>)|(?<variable>"?\$\{?[\w-]+\}?"?)|(?<value>"[^"]*")/g;

export class Editor {
  #app;
  #text = el("textarea", { spellcheck: false, autocapitalize: "off", ariaLabel: "The plan's XML" });
  #lines = el("pre", { ariaHidden: "true" });
  #plans = el("select.grow", { ariaLabel: "Open a plan" });
  #needs = el("div.line.wrap");
  #verdict = el("p.verdict.small", { role: "status" });
  #timer;

  constructor(app) {
    this.#app = app;
    const panel = app.tab("Plan");
    const keep = () => save(new Blob([this.#text.value]), `${this.#plans.value || "plan"}.xml`);
    panel.append(
      el("div.line", {}, this.#plans, button("download", "Save", keep)),
      el("div.editor", {}, el("div.sheet", {}, this.#lines, this.#text)),
      this.#needs,
      this.#verdict,
      el(
        "div.line",
        {},
        button("restart", "Restart, run", () => this.#run(true), ".primary.grow"),
        button("play", "Run now", () => this.#run(false)),
      ),
    );
    panel.addEventListener("open", () => (this.#plans.length ? this.#check() : this.#open("")));
    this.#plans.addEventListener("change", () => this.#open(this.#plans.value));
    panel.addEventListener("input", () => {
      this.#paint();
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#check(), PAUSE);
    });
    this.#text.addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && this.#run(true));
  }

  get #draft() {
    const given = [...this.#needs.children].map(({ name, value }) => [name, value]);
    return { text: this.#text.value, params: Object.fromEntries(given) };
  }

  async #open(plan) {
    const reply = await this.#app.ask("plan.read", { plan });
    if (!reply) return;
    this.#plans.replaceChildren(new Option("The scene's own runs", ""), ...reply.plans.map((name) => new Option(name)));
    [this.#plans.value, this.#text.value] = [plan, reply.text];
    this.#paint();
    this.#check();
  }

  /** Returns whether it is sound. */
  async #check() {
    const draft = this.#draft;
    const reply = await this.#app.ask("plan.check", draft);
    if (!reply || draft.text !== this.#text.value) return false;
    if (reply.needs && `${reply.needs}` !== `${Object.keys(draft.params)}`) {
      const field = (name) => el("input.grow", { name, placeholder: name, ariaLabel: name, value: draft.params[name] ?? "" });
      this.#needs.replaceChildren(...reply.needs.map(field));
      return this.#check();
    }
    const [error] = reply.errors;
    this.#paint(error);
    this.#verdict.classList.toggle("error", Boolean(error));
    this.#verdict.textContent = error ? (error.line ? `A mistake on line ${error.line}` : error.text) : "No mistakes";
    return !error;
  }

  async #run(afresh) {
    if (!(await this.#check())) return this.#lines.querySelector(".wrong")?.scrollIntoView({ block: "center" });
    this.#app.cast.dispatchEvent(new Event("order"));
    if (!afresh || (await this.#app.ask("restart", { runs: false }))) this.#app.ask("plan.run", this.#draft);
  }

  #paint(error) {
    const lines = this.#text.value.split("\n").map((line) => el("div", {}, coloured(line)));
    const wrong = error?.line && lines[Math.min(error.line, lines.length) - 1];
    if (wrong) Object.assign(wrong, { className: "wrong" }).append(el("div.mistake", {}, error.text));
    this.#lines.replaceChildren(...lines);
  }
}

function coloured(line) {
  const parts = [];
  let at = 0;
  for (const { 0: token, index, groups } of line.matchAll(TOKENS)) {
    parts.push(line.slice(at, index), el(`span.${Object.keys(groups).find((kind) => groups[kind])}`, {}, token));
    at = index + token.length;
  }
  return [...parts, line.slice(at)];
}
