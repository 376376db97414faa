// Going back through the take, which the stage keeps. The scene goes on meanwhile, for everybody else.

import { $, button } from "./dom.js";
import { Timeline } from "./timeline.js";

export class Scrubber {
  #app;
  #timeline = new Timeline({ onseek: (frame) => this.#go(frame, false), ontoggle: () => this.#toggle() });
  #live = button(null, "Live", () => this.#goLive(), ".live");
  #take = { first: 0, last: 0, fps: 30 };
  #frame = 0;
  #isPlaying = false;
  #asked = null; // the frame that is on its way, or shown
  #isWaiting = false;

  constructor(app) {
    this.#app = app;
    this.#timeline.element.append(this.#live);
    $(".viewer").append(this.#timeline.element);
    app.link.on("take", (take) => {
      const isNew = take.take !== this.#take.take;
      this.#timeline.span = this.#take = take;
      if (isNew) this.#goLive();
      this.#show();
    });
    app.link.on("frame", (message) => {
      this.#isWaiting = false;
      if (!app.cast.isLive) app.cast.show(message);
    });
    app.link.on("close", () => this.#goLive());
    app.cast.addEventListener("order", () => this.#goLive());
    app.view.before.push((dt) => this.#advance(dt));
    this.#show();
  }

  get #isMoving() {
    const { cast, doing } = this.#app;
    return cast.isLive ? [...doing.values()].some(({ tasks }) => tasks.length) : this.#isPlaying;
  }

  #toggle() {
    const { first, last } = this.#take;
    const frame = this.#app.cast.isLive ? last : this.#frame;
    if (this.#isMoving) this.#go(frame, false);
    else this.#go(frame < last ? frame : first, true);
  }

  #go(frame, isPlaying) {
    [this.#frame, this.#isPlaying, this.#app.cast.isLive] = [frame, isPlaying, false];
    this.#show();
  }

  #goLive() {
    [this.#asked, this.#isWaiting, this.#app.cast.isLive] = [null, false, true];
    this.#app.cast.show(this.#app.cast.latest);
    this.#show();
  }

  #advance(dt) {
    if (this.#app.cast.isLive) return;
    if (this.#isPlaying) {
      this.#frame += dt * this.#take.fps;
      if (this.#frame > this.#take.last) return this.#goLive();
      this.#show();
    }
    const frame = Math.round(this.#frame);
    if (frame === this.#asked || this.#isWaiting) return;
    this.#isWaiting = this.#app.link.send({ type: "seek", frame: (this.#asked = frame) });
  }

  #show() {
    const { isLive } = this.#app.cast;
    this.#live.ariaPressed = `${isLive}`;
    this.#timeline.show(isLive ? this.#take.last : Math.max(this.#frame, this.#take.first), this.#isMoving);
  }
}
