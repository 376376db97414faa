// The orders that clicks give. Each takes the place of what the character is doing; with Shift, it waits its turn.

const ENDINGS = ["success", "failure", "halt"];

/** The protocol's `when`, for the event that gave an order. */
export const whenOf = (event) => (event.shiftKey ? "queue" : "replace");

export class Orders {
  #app;
  #pending = []; // pick-ups and put-downs that have not ended
  #grasped = []; // the objects' names, the latest last

  constructor(app) {
    this.#app = app;
    app.link.on("close", () => (this.#pending = []));
    app.link.on("event", ({ kind, task, object }) => {
      if (kind === "grasp") this.#grasped = [...this.#grasped.filter((name) => name !== object), object];
      if (ENDINGS.includes(kind)) this.#pending = this.#pending.filter((order) => order.task !== task);
    });
  }

  /** The name of the object that a put-down is for: the latest that the character has taken, or is about to. */
  load(event = {}) {
    const { character, holds } = this.#app;
    const held = holds.map(({ object }) => object).sort((a, b) => this.#grasped.indexOf(a) - this.#grasped.indexOf(b));
    const loads = new Set(held);
    for (const { object, takes } of this.#pending.filter((order) => order.character === character)) {
      if (takes || event.shiftKey) loads.delete(object);
      if (takes) loads.add(object);
    }
    return [...loads].at(-1);
  }

  run(event, plan, params) {
    return this.#give(event, "run", { plan, params });
  }

  pickUp(event, object) {
    const last = this.#pending.at(-1);
    if (last?.takes && last.object === object && last.character === this.#app.character && !last.isQueued) return;
    this.#track({ object, takes: true, isQueued: event.shiftKey }, this.run(event, "pick-up", { object }));
  }

  putDown(event, object, params = {}) {
    this.#track({ object, takes: false }, this.#give(event, "put-down", { object, params }));
  }

  #give(event, type, fields) {
    this.#app.cast.dispatchEvent(new Event("order"));
    return this.#app.ask(type, { ...fields, when: whenOf(event) });
  }

  /** From the click on, since the next one may come before the reply. */
  async #track(order, asked) {
    this.#pending.push(Object.assign(order, { character: this.#app.character }));
    order.task = (await asked)?.task;
    if (!order.task) this.#pending = this.#pending.filter((other) => other !== order);
  }
}
