// Demonstrating with a mouse or a finger: a drag moves the hand, and the panel turns it and closes it.

import * as THREE from "three";
import { $, button, el, toggle } from "stage/dom.js";

const KEYS = { e: ["Height", 2], q: ["Height", -2], a: ["Turn", 5], d: ["Turn", -5], w: ["Tip", 5], s: ["Tip", -5], x: ["Roll", 5], z: ["Roll", -5] };
const RANGES = { Height: [0, 70, "cm"], Turn: [-120, 120, "°"], Tip: [-90, 90, "°"], Roll: [-180, 180, "°"] };
const HOVER = 0.12; // metres over a surface, for an empty hand
const HEARTBEAT = 5000; // milliseconds

export class Mouse {
  element = el("div.driving", { hidden: true });
  #app;
  #lesson;
  #sheet = el("div.sheet-over", { hidden: true });
  #sliders = {};
  #side = el("select", { ariaLabel: "Hand" }, new Option("Right hand", "right"), new Option("Left hand", "left"));
  #grasp = el("select.grow", { ariaLabel: "Grasp" });
  #close = button("hand", "Close the hand", () => this.#change((hand) => (hand.closed = !hand.closed)), ".grow");
  #hands = {};

  constructor(app, lesson) {
    [this.#app, this.#lesson] = [app, lesson];
    const rows = Object.entries(RANGES).map(([name, [min, max]]) => {
      const oninput = ({ target }) => this.#change((hand) => (hand[name] = target.valueAsNumber));
      this.#sliders[name] = el("input.grow", { type: "range", min, max, ariaLabel: name, oninput });
      return el("label.line.small", {}, el("span", {}, name), this.#sliders[name], el("output"));
    });
    this.#side.addEventListener("change", () => this.#change(() => {}));
    this.#grasp.addEventListener("change", () => this.#change((hand) => (hand.grasp = this.#grasp.value)));
    const look = toggle("frame", "Move the camera", false, (isOn) => (this.#sheet.style.pointerEvents = isOn ? "none" : ""));
    const help = el("p.soft.small", {}, "Drag the hand onto an object, and close it with Space. The wheel raises it; A, D, W, S, Z and X turn it.");
    this.element.append(help, el("div.line", {}, this.#side, this.#grasp), ...rows, el("div.line.wrap", {}, this.#close, look));

    $("#view").after(this.#sheet);
    for (const type of ["pointerdown", "pointermove"]) this.#sheet.addEventListener(type, (event) => event.buttons && this.#point(event));
    this.#sheet.addEventListener("wheel", (event) => (event.preventDefault(), this.#nudge("Height", -2 * Math.sign(event.deltaY))));
    addEventListener("keydown", (event) => this.#press(event));
    lesson.addEventListener("change", () => lesson.isMine || (this.element.hidden = this.#sheet.hidden = true));
    setInterval(() => this.element.hidden || this.#change(() => {}), HEARTBEAT);
  }

  async start() {
    const { home, types } = (await this.#lesson.start()) ?? {};
    if (!home) return;
    this.#grasp.replaceChildren(...types.map((type) => new Option(type)));
    const rest = { spot: new THREE.Vector3(...home), grasp: types.find((type) => type === "cylindrical"), closed: false, Height: 0, Turn: 0, Tip: 0, Roll: 0 };
    this.#hands = { right: { ...rest }, left: { ...rest } };
    this.element.hidden = this.#sheet.hidden = false;
    this.#change(() => {});
  }

  /** An open hand goes to the object that is pointed at. A closed one keeps its height over the surfaces. */
  #point(event) {
    const { pointer } = this.#app;
    this.#change((hand) => {
      const hit = pointer.hit(pointer.rayAt(event), hand.closed ? [hand.at] : []);
      if (!hit) return;
      const box = hit.puppet?.box();
      if (!hand.closed && box && (!hit.facts.fixed || hit.facts.opens)) {
        const spot = box.getCenter(new THREE.Vector3());
        Object.assign(hand, { spot, at: hit.facts.name, over: spot.y - box.min.y, Height: 0 });
      } else {
        hand.spot = hit.point.clone().setY(hit.point.y + (hand.closed ? (hand.over ?? HOVER) : HOVER));
      }
    });
  }

  #press(event) {
    if (this.element.hidden || event.ctrlKey || event.metaKey || event.target.closest("textarea, select, input:not([type=range])")) return;
    const nudge = KEYS[event.key.toLowerCase()];
    if (!nudge && event.key !== " ") return;
    event.preventDefault();
    document.activeElement?.closest("button")?.blur();
    if (nudge) this.#nudge(...nudge);
    else if (!event.repeat) this.#close.click();
  }

  #nudge(name, by) {
    this.#change((hand) => (hand[name] = THREE.MathUtils.clamp(hand[name] + by, ...RANGES[name])));
  }

  #change(edit) {
    const hand = this.#hands[this.#side.value];
    edit(hand);
    const { spot, grasp, closed, Height, Turn, Tip, Roll } = hand;
    for (const [name, slider] of Object.entries(this.#sliders)) {
      slider.value = hand[name];
      slider.nextSibling.textContent = `${hand[name]}${RANGES[name][2]}`;
    }
    this.#grasp.value = grasp;
    this.#close.lastChild.textContent = this.#close.title = this.#close.ariaLabel = `${closed ? "Open" : "Close"} the hand`;
    const position = [spot.x, spot.y + Height / 100, spot.z];
    this.#app.link.send({ type: "show.drive", hand: this.#side.value, position, angles: [Turn, Tip, Roll], grasp, closed });
  }
}
