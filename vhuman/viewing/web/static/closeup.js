// An inset that follows the working hand.

import * as THREE from "three";
import { el } from "./dom.js";

const UP = new THREE.Vector3(0, 1, 0);
const SIDES = { r: "right", l: "left" };

export class Closeup {
  element = el("figure.closeup", { hidden: true }, el("figcaption"));
  isWanted = true;
  #camera = new THREE.PerspectiveCamera(30, 1);
  #view;
  #bodies;
  #efforts = new Map(); // how much each hand has moved of late, and where it was
  #chosen = null;
  #from = null;

  /** `bodies` returns the characters: each with its `name`, `joint(name)`, and what its hands hold, by side. */
  constructor(view, bodies) {
    [this.#view, this.#bodies] = [view, bodies];
    view.after.push((dt) => this.#draw(dt));
  }

  #draw(dt) {
    const hand = this.isWanted && this.#choose(dt);
    this.element.hidden = !hand;
    if (!hand) return;
    this.#aim(hand, dt);
    const { body, side } = hand;
    this.element.firstChild.textContent = `${body.name}, ${SIDES[side]} hand${body.holds[side] ? `: ${body.holds[side]}` : ""}`;
    const { renderer, canvas, scene } = this.#view;
    const [outer, frame] = [canvas, this.element].map((element) => element.getBoundingClientRect());
    const area = [frame.left - outer.left + 4, outer.bottom - frame.bottom + 4, frame.width - 8, frame.height - 8];
    renderer.setScissorTest(true);
    renderer.setScissor(...area);
    renderer.setViewport(...area);
    renderer.render(scene, this.#camera);
    renderer.setScissorTest(false);
    renderer.setViewport(0, 0, outer.width, outer.height);
  }

  /** The hand that holds something or moves most. Another must do clearly more to take over. */
  #choose(dt) {
    let best = null;
    for (const body of this.#bodies()) {
      for (const side in SIDES) {
        const [key, wrist, shoulder] = [side + body.name, body.joint(`${side}_wrist`), body.joint(`${side}_shoulder`)];
        if (!wrist || !shoulder || !body.joint(`${side}_pinky1`)) continue;
        const arm = wrist.sub(shoulder);
        const before = this.#efforts.get(key) ?? { effort: 0, arm };
        const effort = before.effort * 0.5 ** dt + Math.min(arm.distanceTo(before.arm), 0.05);
        this.#efforts.set(key, { effort, arm });
        const raised = 0.2 * (1 + arm.y / arm.length());
        const score = effort + raised + 0.2 * Boolean(body.holds[side]) + 0.04 * (key === this.#chosen);
        if (!best || score > best.score + 0.01) best = { body, side, key, score };
      }
    }
    if (best?.key !== this.#chosen) [this.#chosen, this.#from] = [best?.key, null];
    return best;
  }

  /** From ahead of the fingers and the thumb's side, where both can be seen, and never from below. */
  #aim({ body, side }, dt) {
    const [wrist, middle, index, little] = ["wrist", "middle1", "index1", "pinky1"].map((n) => body.joint(`${side}_${n}`));
    const palm = middle.distanceTo(wrist);
    const along = middle.clone().sub(wrist).normalize();
    const across = index.sub(little).normalize();
    const inward = across.clone().cross(along).multiplyScalar(side === "r" ? 1 : -1);
    const target = middle.addScaledVector(inward, 0.3 * palm).addScaledVector(along, 0.05 * palm);
    const from = across.multiplyScalar(0.55).addScaledVector(along, 0.75).addScaledVector(inward, 0.15);
    from.y = 0;
    from.addScaledVector(inward.setY(0), 0.1).normalize().addScaledVector(UP, 0.6).normalize();
    (this.#from ??= from).lerp(from, 1 - 0.5 ** (dt / 0.15)).normalize();
    if (this.#from.distanceTo(from) > 0.01) this.#view.redraw();
    this.#camera.position.copy(target).addScaledVector(this.#from, 5.6 * palm);
    this.#camera.lookAt(target);
    Object.assign(this.#camera, { near: 4.1 * palm, far: 100 }).updateProjectionMatrix();
  }
}
