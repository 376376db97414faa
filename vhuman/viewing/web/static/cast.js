// Keeps a view's models as the stage describes and poses them.

import * as THREE from "three";
import { Puppet } from "./puppet.js";

export class Cast extends EventTarget {
  /** The puppets, by name. "change" is dispatched when these have loaded, and "pose" when any has moved. */
  puppets = new Map();
  /** The poses message that is shown, and the newest. They differ while `isLive` is false. */
  shown = { poses: {}, touching: {}, holds: [] };
  latest = this.shown;
  isLive = true;
  #view;
  #lit = new THREE.Box3();
  #isFramed = false;

  constructor(view, link) {
    super();
    this.#view = view;
    link.on("scene", ({ models }) => this.#recast(models));
    link.on("poses", (message) => {
      this.latest = message;
      if (this.isLive) this.show(message);
    });
  }

  ofKind(kind) {
    return [...this.puppets.values()].filter(({ facts }) => facts.kind === kind);
  }

  box() {
    return [...this.puppets.values()].reduce((box, puppet) => box.union(puppet.box()), new THREE.Box3());
  }

  show(message) {
    this.shown = message;
    const poses = new Map(Object.entries(message.poses));
    const moved = [...this.puppets].filter(([name, puppet]) => puppet.pose(poses.get(name)));
    if (!moved.length) return;
    this.#keepInLight();
    this.#view.redraw();
    this.dispatchEvent(new Event("pose"));
  }

  async #recast(models) {
    const old = new Map([...this.puppets.values()].map((puppet) => [puppet.facts.url, puppet]));
    const loads = [];
    this.puppets = new Map();
    for (const facts of models) {
      const puppet = old.get(facts.url) ?? new Puppet(facts);
      if (!old.delete(facts.url)) loads.push(puppet.load());
      puppet.facts = facts;
      this.puppets.set(facts.name, puppet);
      this.#view.scene.add(puppet.root);
    }
    for (const { reason } of await Promise.allSettled(loads)) if (reason) console.warn(reason);
    for (const puppet of old.values()) puppet.dispose(); // only now, so that the stage is never empty
    this.#isFramed ||= null;
    this.#lit.makeEmpty();
    this.#keepInLight();
    this.#view.redraw();
    this.dispatchEvent(new Event("change"));
  }

  /** The first things to be seen are framed, once they have loaded. The light follows whoever walks out of it. */
  #keepInLight() {
    const box = this.box();
    if (box.isEmpty() || this.#lit.containsBox(box)) return;
    if (this.#isFramed === null) {
      this.#view.frame(box);
      this.#isFramed = true;
    }
    this.#view.light(this.#lit.copy(box).expandByScalar(0.1));
  }
}
