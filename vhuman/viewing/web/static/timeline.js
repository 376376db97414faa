// The bar that plays and scrubs frames, with a mark for each grasp and release.

import { button, el, icon } from "./dom.js";

export class Timeline {
  #slider = el("input", { type: "range", min: 0, max: 0, ariaLabel: "Time" });
  #marks = el("div.marks");
  #clock = el("output");
  #play;
  #span = { fps: 30, first: 0, last: 0, marks: [] };
  #isPlaying;

  constructor({ onseek, ontoggle }) {
    this.#play = button("play", "Play", ontoggle, ".bare");
    this.#slider.addEventListener("input", () => onseek(this.#slider.valueAsNumber));
    this.element = el("div.timeline.card", {}, this.#play, el("div.track", {}, this.#marks, this.#slider), this.#clock);
    addEventListener("keydown", (event) => {
      if (event.code !== "Space" || event.target.closest("textarea, button, select, summary, dialog, [role=button], input:not([type=range])")) return;
      event.preventDefault();
      ontoggle();
    });
  }

  /** The frames that there are, and their marks. */
  set span(span) {
    const { first, last, marks } = (this.#span = span);
    Object.assign(this.#slider, { min: first, max: last, disabled: last === first });
    this.#marks.replaceChildren(
      ...marks.map(({ frame, kind, object }) => {
        const mark = el(`i.${kind}`, { title: `${kind} ${object}` });
        mark.style.left = `${(100 * (frame - first)) / Math.max(last - first, 1)}%`;
        return mark;
      }),
    );
  }

  show(frame, isPlaying) {
    const { fps, first, last } = this.#span;
    this.#slider.value = frame;
    this.#slider.style.setProperty("--played", (frame - first) / Math.max(last - first, 1));
    this.#clock.textContent = `${((frame - first) / fps).toFixed(1)} / ${((last - first) / fps).toFixed(1)} s`;
    if (isPlaying === this.#isPlaying) return;
    this.#isPlaying = isPlaying;
    this.#play.firstChild.replaceWith(icon(isPlaying ? "pause" : "play"));
    this.#play.title = this.#play.ariaLabel = isPlaying ? "Pause" : "Play";
  }
}
