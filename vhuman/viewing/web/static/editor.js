// The Plan tab: a text area over a coloured copy of its text. The stage keeps the draft, and checks it as it is typed.

import { button, el, save, single } from "./dom.js";
import { Fields } from "./fields.js";
import { whenOf } from "./orders.js";
import { stepTree } from "./steps.js";

const PAUSE = 350; // milliseconds after the last key
const TOKENS = /(?<comment><!--.*?(?:-->|$))|(?<element><\/?[\w-]+|\/?>)|(?<variable>"?\$\{?[\w-]+\}?"?)|(?<value>"[^"]*")/g;
const CHOSEN = "vhuman-plan"; // where the browser's tab remembers which plan is open

export class Editor {
  #app;
  #panel;
  #text = el("textarea", { spellcheck: false, autocapitalize: "off", ariaLabel: "The plan's XML" });
  #lines = el("pre", { ariaHidden: "true" });
  #plans = el("select.grow", { ariaLabel: "Open a plan" });
  #revert = button("undo", "Revert to the saved plan", () => this.#replace(this.#original), ".bare");
  #fields;
  #verdict = el("p.verdict.small", { role: "status" });
  #subject = null; // the plan and the character that the text was read for
  #original = "";
  #isUnsent = false;
  #timer;

  constructor(app) {
    [this.#app, this.#panel, this.#fields] = [app, app.tab("Plan"), new Fields(app)];
    const download = () => save(new Blob([this.#text.value]), `${this.#plans.value || "plan"}.xml`);
    this.#panel.append(
      el("div.line", {}, this.#plans, this.#revert, button("download", "Download the plan", download, ".bare")),
      el("div.editor", {}, el("div.sheet", {}, this.#lines, this.#text)),
      this.#fields.element,
      this.#verdict,
      stepTree(app),
      el(
        "div.line",
        {},
        button("restart", "Restart, run", single((event) => this.#run(true, event)), ".primary.grow"),
        button("play", "Run now", single((event) => this.#run(false, event))),
      ),
    );
    this.#panel.addEventListener("open", () => this.#refresh());
    this.#plans.addEventListener("change", () => this.#open(this.#plans.value));
    for (const part of [this.#text, this.#fields.element]) part.addEventListener("input", () => this.#edited());
    this.#panel.addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && this.#run(true, event));
    app.cast.addEventListener("change", () => this.#subject?.character === app.character || this.#refresh());
    app.link.on("hello", () => this.#isUnsent && this.#keep());
    let known;
    app.link.on("document", ({ opened, saves }) => {
      if (known !== (known = `${opened} ${saves}`)) this.#refresh();
    });
  }

  get #draft() {
    return { text: this.#text.value, params: this.#fields.values };
  }

  #refresh() {
    if (!this.#panel.hidden && !this.#isUnsent && this.#app.character) this.#open(sessionStorage.getItem(CHOSEN) ?? "");
  }

  async #open(plan) {
    const { character, link } = this.#app;
    this.#text.readOnly = true; // until the text is there, which would replace what is typed
    const asked = () => this.#app.ask("plan.read", { plan: "" });
    const reply = plan ? await link.ask({ type: "plan.read", plan, character }).catch(() => ((plan = ""), asked())) : await asked();
    this.#text.readOnly = false;
    if (!reply) return;
    sessionStorage.setItem(CHOSEN, plan);
    [this.#subject, this.#original] = [{ plan, character }, reply.original];
    this.#plans.replaceChildren(...["", ...reply.plans].map((name) => new Option("", name, false, name === plan)));
    if (this.#text.value !== reply.text) this.#text.value = reply.text;
    this.#fields.values = reply.params;
    this.#mark(reply.drafts);
    this.#paint();
    this.#check();
  }

  #mark(drafts) {
    for (const option of this.#plans.options) {
      option.text = `${option.value || `${this.#subject.character}'s runs`}${drafts.includes(option.value) ? " (draft)" : ""}`;
    }
    this.#revert.disabled = this.#text.value === this.#original;
  }

  #edited() {
    this.#paint();
    this.#keep();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#check(), PAUSE);
  }

  /** At each key, since the page may be left at any moment. If the connection is down, when it is back. */
  async #keep() {
    if (!this.#subject) return;
    const { link } = this.#app;
    try {
      this.#isUnsent = false;
      this.#mark((await link.ask({ type: "plan.draft", ...this.#subject, ...this.#draft })).drafts);
    } catch (error) {
      if (link.isOpen) this.#app.say(error.message, true);
      else this.#isUnsent = true;
    }
  }

  /** As if it were typed, so that the text area's own undo takes it back. */
  #replace(text) {
    this.#text.focus();
    this.#text.select();
    document.execCommand("insertText", false, text);
  }

  /** Returns whether it can run. */
  async #check() {
    const draft = this.#draft;
    const reply = await this.#app.ask("plan.check", draft);
    if (!reply || draft.text !== this.#text.value) return false;
    if (reply.parameters) this.#fields.show(reply.parameters);
    if (Object.keys(draft.params).length !== Object.keys(this.#fields.values).length) return this.#check();
    const [error] = reply.errors;
    const missing = (reply.needs ?? []).filter((name) => !draft.params[name]);
    const prompt = missing.length ? `Fill in ${missing.join(" and ")} to run it.` : `Fill in the fields. ${error?.text}`;
    this.#paint(error);
    this.#verdict.className = `verdict small ${error?.unfilled ? "soft" : error ? "error" : ""}`;
    this.#verdict.textContent = error?.unfilled ? prompt : error ? (error.line ? `Line ${error.line}: ${error.text}` : error.text) : "No mistakes";
    return !error;
  }

  async #run(afresh, event) {
    if (!(await this.#check())) return this.#lines.querySelector(".wrong")?.scrollIntoView({ block: "center" });
    this.#app.cast.dispatchEvent(new Event("order"));
    if (afresh && !(await this.#app.ask("restart", { runs: false }))) return;
    this.#app.ask("plan.run", { ...this.#draft, when: whenOf(event) });
  }

  #paint(error) {
    const lines = this.#text.value.split("\n").map((line) => el("div", {}, coloured(line)));
    const wrong = error?.line && lines[Math.min(error.line, lines.length) - 1];
    if (wrong) wrong.className = "wrong";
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
