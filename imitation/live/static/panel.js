// The Demonstrate tab: show a task with your own hands, and the character does the same.

import { button, el } from "stage/dom.js";
import { Headset } from "./headset.js";
import { Mouse } from "./mouse.js";
import { review } from "./review.js";
import { Webcam } from "./webcam.js";

const STATES = {
  waiting: "Bring a hand into view.",
  preparing: "Measuring your hand…",
  analysing: "Finding the grasps…",
};

export function install(app) {
  const lesson = new Lesson(app);
  const [mouse, headset, webcam] = [new Mouse(app, lesson), new Headset(app, lesson), new Webcam(app, lesson)];
  const attempt = (device) => () => device.start().catch((error) => app.say(error.message, true));
  const inVr = button("headset", "Enter VR", attempt(headset), ".grow");
  const byMouse = button("hand", "Use the mouse or a finger", attempt(mouse), ".primary.grow");
  const onCamera = button("camera", "Use the webcam", attempt(webcam), ".grow");
  const [status, lacking] = [el("p.note", { role: "status" }), el("p.soft.small")];
  const during = el(
    "div.line.wrap",
    {},
    button("play", "Finish and imitate", () => lesson.finish(), ".primary.grow"),
    button(null, "Review", () => app.ask("show.finish", { review: true })),
    button(null, "Cancel", () => app.ask("show.cancel")),
  );
  const afterwards = el(
    "div.line.wrap",
    {},
    button("play", "Imitate", () => lesson.again(), ".grow"),
    button("download", "Events", () => app.download("events.xml")),
    button("download", "Recording", () => app.download("shown.jsonl")),
  );
  const steps = [
    "You take the character's place, and your hands appear in the scene.",
    "Pick things up, use them and put them down. That is recorded.",
    "Finish, and the character does the same.",
  ];
  const how = el("ol.how", {}, steps.map((step) => el("li", {}, step)));
  const starts = el("div.line.wrap", {}, byMouse, inVr, onCamera);
  app.tab("Demonstrate").append(el("b", {}, "Show it once"), how, starts, lacking, status, mouse.element, during, webcam.video, review(app, lesson), afterwards);

  let hasVr = false;
  const update = () => {
    const { state, grasps, webcam: hasModel } = lesson.state;
    [inVr.disabled, onCamera.disabled] = [!hasVr, !hasModel];
    [starts.hidden, during.hidden, afterwards.hidden] = [state !== "idle", state === "idle", state !== "idle" || !grasps];
    Object.assign(status, { textContent: lesson.text, hidden: !lesson.text });
    how.hidden = state !== "idle" || Boolean(grasps);
    lacking.textContent = [
      !hasVr && "For VR, serve with --host, and open the page in a headset's browser.",
      !hasModel && "For the webcam, serve with --mediapipe.",
    ].filter(Boolean).join(" ");
    lacking.hidden = starts.hidden || !lacking.textContent;
  };
  lesson.addEventListener("change", update);
  update();
  navigator.xr?.isSessionSupported("immersive-vr").then((has) => update((hasVr = has)), update);
}

/** The demonstration, as the stage tells of it. */
class Lesson extends EventTarget {
  state = { state: "idle" };
  #app;

  constructor(app) {
    super();
    this.#app = app;
    const take = (state) => {
      this.state = state;
      this.dispatchEvent(new Event("change"));
    };
    app.link.on("show", take);
    app.link.on("close", () => take({ ...this.state, state: "idle", client: null }));
    app.ask("show.state").then((state) => state && take(state));
  }

  get isMine() {
    return this.state.client === this.#app.hello.client && this.state.state !== "analysing";
  }

  get text() {
    const { state, seconds, carried, grasps } = this.state;
    if (state === "idle") return grasps ? `Learned ${grasps} grasp${grasps > 1 ? "s" : ""}.` : "";
    return STATES[state] ?? `Recording, ${seconds} s. ${carried.length ? `Carried: ${carried.join(", ")}.` : "Pick something up."}`;
  }

  /** Resolves with where the demonstrator stands, or with null. */
  async start() {
    return (await this.#clear()) && this.#app.ask("show.start");
  }

  finish() {
    return this.#app.ask("show.finish");
  }

  async again() {
    if (await this.#app.ask("restart", { runs: false })) this.#app.ask("show.imitate");
  }

  /** Everybody must be idle and empty-handed. */
  #clear() {
    const { cast, doing } = this.#app;
    cast.dispatchEvent(new Event("order"));
    const isBusy = cast.latest.holds.length || [...doing.values()].some(({ tasks }) => tasks.length);
    return !isBusy || this.#app.ask("restart", { runs: false });
  }
}
