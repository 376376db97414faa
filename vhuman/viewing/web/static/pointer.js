// Clicking and dragging in the scene. A label at the pointer says what a click will do.

import * as THREE from "three";
import { $, el } from "./dom.js";

const SLOP = 6; // pixels that a click may travel
const STEP_UP = 0.2; // metres that a dragged object climbs
const [UP, DOWN] = [new THREE.Vector3(0, 1, 0), new THREE.Vector3(0, -1, 0)];

export class Pointer {
  #app;
  #caster = new THREE.Raycaster();
  #tip = el("div.tip", { hidden: true });
  #ring = new THREE.Mesh(
    new THREE.RingGeometry(0.034, 0.044, 40).rotateX(-Math.PI / 2),
    new THREE.MeshBasicMaterial({ color: 0xe8590c, toneMapped: false }),
  );
  #press = null;
  #hover = null; // the latest movement, which is looked at once a frame
  #lit = null;

  constructor(app) {
    this.#app = app;
    const { canvas, scene, before } = app.view;
    this.#ring.visible = false;
    scene.add(this.#ring);
    $(".viewer").append(this.#tip);
    canvas.parentNode.addEventListener("pointerdown", (event) => event.target === canvas && this.#down(event), true);
    addEventListener("pointermove", (event) => this.#move(event));
    addEventListener("pointerup", (event) => this.#up(event));
    addEventListener("pointercancel", () => this.#release());
    before.push(() => this.#hover && this.#look(this.#hover));
  }

  rayAt({ clientX, clientY }) {
    const { left, top, width, height } = this.#app.view.canvas.getBoundingClientRect();
    const at = new THREE.Vector2((2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height);
    this.#caster.setFromCamera(at, this.#app.view.camera);
    return this.#caster.ray.clone();
  }

  /** The nearest object or floor along a ray, as its `facts`, the `point`, and whether the surface `isLevel`. */
  hit(ray, but = []) {
    this.#caster.ray.copy(ray);
    const puppets = this.#app.cast.ofKind("object").filter(({ facts }) => !but.includes(facts.name));
    const hits = puppets.flatMap((puppet) => this.#caster.intersectObject(puppet.root).map((hit) => [hit, puppet]));
    const [hit, puppet] = hits.sort(([a], [b]) => a.distance - b.distance)[0] ?? [];
    if (hit) {
      const isLevel = Math.abs(hit.face.normal.clone().transformDirection(hit.object.matrixWorld).y) > 0.9;
      return { puppet, facts: puppet.facts, point: hit.point, isLevel };
    }
    const point = ray.intersectPlane(new THREE.Plane(UP), new THREE.Vector3());
    return point?.length() < 50 ? { facts: { name: "floor", fixed: true }, point, isLevel: true } : null;
  }

  async putDown({ hand }, params = {}) {
    if (await this.#app.run("put-down", { hand, ...params })) this.#app.run("Rest", { hand });
  }

  /** What a click there would do. */
  #intent(event) {
    const app = this.#app;
    const [ray, held] = [this.rayAt(event), app.holds.at(-1)];
    const hit = this.hit(ray, app.holds.map(({ object }) => object));
    const body = this.#bodyAlong(ray, hit);
    if (body) return body === app.character ? null : { label: `Direct ${body}`, act: () => (app.character = body) };
    if (!hit || !app.character) return null;
    const { facts, point, puppet, isLevel } = hit;
    const [object, position] = [facts.name, point.toArray()];
    if (facts.opens) {
      const plan = event.shiftKey ? "close" : "open";
      return { label: event.shiftKey ? `Close ${object}` : `Open ${object}`, puppet, act: () => app.run(plan, { object }) };
    }
    if (held && isLevel && !event.shiftKey) {
      const act = () => this.putDown(held, { onto: object, position });
      return { label: `Put ${held.object} on ${puppet ? object : "the floor"}`, point, act };
    }
    if (!facts.fixed) return { label: `Pick up ${object}`, puppet, act: () => app.run("pick-up", { object }) };
    return puppet ? null : { label: "Walk here", point, act: () => app.run("walk-to", { position }) };
  }

  /** A character counts as a pole from its head to its feet, which spares skinning every vertex. */
  #bodyAlong(ray, hit) {
    const nearest = new THREE.Vector3();
    return this.#app.cast.ofKind("character").find((puppet) => {
      const head = puppet.root.visible && puppet.joint("skullbase");
      if (!head || ray.distanceSqToSegment(head, head.clone().setY(0.1), nearest) > (0.1 * head.y) ** 2) return false;
      return !hit || nearest.distanceTo(ray.origin) < hit.point.distanceTo(ray.origin);
    })?.facts.name;
  }

  #look(event) {
    this.#hover = null;
    const { view } = this.#app;
    const intent = event.target === view.canvas && !event.buttons && event.pointerType !== "touch" && this.#intent(event);
    const { left, top } = view.canvas.getBoundingClientRect();
    Object.assign(this.#tip, { hidden: !intent, textContent: intent?.label ?? "" });
    this.#tip.style.translate = `${event.clientX - left + 16}px ${event.clientY - top + 14}px`;
    view.canvas.style.cursor = intent ? "pointer" : "";
    if (intent?.point || this.#ring.visible) view.redraw();
    this.#ring.visible = Boolean(intent?.point);
    if (intent?.point) this.#ring.position.copy(intent.point).addScaledVector(UP, 0.002);
    this.light(intent?.puppet);
  }

  /** Make one puppet glow, or none. */
  light(puppet) {
    if (puppet === this.#lit) return;
    for (const [which, isLit] of [[this.#lit, false], [puppet, true]]) {
      which?.root.traverse(({ material }) => material?.emissive?.setHex(isLit ? 0x4a3420 : 0));
    }
    this.#lit = puppet;
    this.#app.view.redraw();
  }

  #down(event) {
    if (event.button !== 0 || !event.isPrimary) return this.#release();
    const hit = this.#app.cast.isLive && this.hit(this.rayAt(event));
    this.#press = { event, hit: hit && !hit.facts.fixed && hit };
    if (this.#press.hit) this.#app.view.controls.enabled = false;
  }

  #move(event) {
    const press = this.#press;
    this.#hover = event;
    if (!press) return;
    press.hasMoved ||= Math.hypot(event.clientX - press.event.clientX, event.clientY - press.event.clientY) > SLOP;
    if (press.hit && press.hasMoved) this.#drag(press, event);
  }

  /** On the level at which it was taken, and over whatever low thing is in the way. */
  #drag(press, event) {
    const { puppet, point, facts } = press.hit;
    const send = () => press.to && this.#app.link.send({ type: "move", name: facts.name, position: press.to.toArray() });
    press.start ??= { origin: new THREE.Vector3().setFromMatrixPosition(puppet.transforms[0]), box: puppet.box() };
    press.timer ??= setInterval(send, 1000 / 60); // also at rest, since the stage lets fall what is left alone
    const there = this.rayAt(event).intersectPlane(new THREE.Plane(UP, -point.y), new THREE.Vector3());
    if (!there) return;
    const { origin, box } = press.start;
    const shift = there.sub(point).clampLength(0, 20);
    const above = box.getCenter(new THREE.Vector3()).add(shift).setY(box.min.y + STEP_UP);
    shift.y = Math.max((this.hit(new THREE.Ray(above, DOWN), [facts.name])?.point.y ?? 0) - box.min.y, 0);
    press.to = origin.clone().add(shift.setY(shift.y < 0.003 ? 0 : shift.y));
    press.finish = send;
  }

  #up(event) {
    const isClick = this.#press && !this.#press.hasMoved;
    this.#release();
    if (isClick) this.#intent(event)?.act();
  }

  #release() {
    clearInterval(this.#press?.timer);
    this.#press?.finish?.();
    this.#press = null;
    this.#app.view.controls.enabled = true;
  }
}
