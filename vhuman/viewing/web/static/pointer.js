// Clicking and dragging in the scene. A label at the pointer says what a click will do.

import * as THREE from "three";
import { $, el } from "./dom.js";

const SLOP = 6; // pixels that a click may travel
const DOUBLE = 500; // milliseconds within which a click on the same spot is the second of a double click
const FLAT = 2; // times as wide as it is high: a loose object such as a tray, which is there to put things on
const OVER = 0.03; // metres above a dragged object's foot, at which walls are looked for
const UP = new THREE.Vector3(0, 1, 0);

const apart = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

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
  #clicked = null;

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

  /** What a click there would do. Where there are two things to do, Ctrl or Cmd chooses the second. */
  #intent(event) {
    const app = this.#app;
    const ray = this.rayAt(event);
    const hit = this.hit(ray, app.holds.map(({ object }) => object));
    const body = this.#bodyAlong(ray, hit);
    if (body) return body === app.character ? null : { label: `Direct ${body}`, act: () => (app.character = body) };
    const [first, second] = hit && app.character ? this.#choices(hit, event).filter(Boolean) : [];
    if (!first) return null;
    const isSecond = second && (event.ctrlKey || event.metaKey);
    const { label, ...intent } = isSecond ? second : first;
    return { ...intent, label: `${event.shiftKey ? "Then: " : ""}${label}${second && !isSecond ? ` · Ctrl: ${second.label}` : ""}` };
  }

  /** The likeliest first. */
  #choices({ facts, point, puppet, isLevel }, event) {
    const { orders } = this.#app;
    const [object, position, load] = [facts.name, point.toArray(), orders.load(event)];
    const operate = (verb) => ({ label: `${verb} ${object}`, puppet, act: () => orders.run(event, verb.toLowerCase(), { object }) });
    const put = load && load !== object && isLevel && {
      label: `Put ${load} on ${puppet ? object : "the floor"}`,
      point,
      act: () => orders.putDown(event, load, { onto: object, position }),
    };
    if (facts.opens) return [operate("Open"), operate("Close")];
    if (!puppet) return [{ label: "Walk here", point, act: () => orders.run(event, "walk-to", { position }) }, put];
    if (facts.fixed) return [put];
    const pick = { label: `Pick up ${object}`, puppet, act: () => orders.pickUp(event, object) };
    const { x, y, z } = puppet.box().getSize(new THREE.Vector3());
    return Math.min(x, z) > FLAT * y ? [put, pick] : [pick, put];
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
    press.hasMoved ||= apart(event, press.event) > SLOP;
    if (press.hit && press.hasMoved) this.#drag(press, event);
  }

  /** Its foot keeps its place beside the pointer, on whatever level surface is there. A wall stops it. */
  #drag(press, event) {
    const { puppet, facts } = press.hit;
    const send = () => press.to && this.#app.link.send({ type: "move", name: facts.name, position: press.to.toArray(), drag: press.event.timeStamp });
    press.start ??= this.#startOf(puppet, press.event);
    press.timer ??= setInterval(send, 1000 / 60); // also at rest, since the stage lets fall what is left alone
    const { foot, toOrigin, radius, x, y } = press.start;
    const hit = this.hit(this.rayAt({ clientX: event.clientX + x, clientY: event.clientY + y }), [facts.name]);
    if (!hit?.isLevel) return;
    const from = foot.clone().setY(Math.max(foot.y, hit.point.y) + OVER);
    const way = hit.point.clone().setY(from.y).sub(from);
    const wall = way.length() && this.hit(new THREE.Ray(from, way.clone().normalize()), [facts.name]);
    if (wall?.puppet && wall.facts.fixed && wall.point.distanceTo(from) < way.length() + radius) return;
    press.to = foot.copy(hit.point).clone().add(toOrigin);
    press.finish = send;
  }

  #startOf(puppet, { clientX, clientY }) {
    const { camera, canvas } = this.#app.view;
    const [box, { left, top, width, height }] = [puppet.box(), canvas.getBoundingClientRect()];
    const foot = box.getCenter(new THREE.Vector3()).setY(box.min.y);
    const [seen, size] = [foot.clone().project(camera), box.getSize(new THREE.Vector3())];
    const toOrigin = new THREE.Vector3().setFromMatrixPosition(puppet.transforms[0]).sub(foot);
    return { foot, toOrigin, radius: Math.max(size.x, size.z) / 2, x: left + ((1 + seen.x) * width) / 2 - clientX, y: top + ((1 - seen.y) * height) / 2 - clientY };
  }

  #up(event) {
    const [isClick, last] = [this.#press && !this.#press.hasMoved, this.#clicked];
    this.#release();
    if (!isClick) return;
    this.#clicked = event;
    if (!last || event.timeStamp - last.timeStamp > DOUBLE || apart(event, last) > SLOP) this.#intent(event)?.act();
  }

  #release() {
    clearInterval(this.#press?.timer);
    this.#press?.finish?.();
    this.#press = null;
    this.#app.view.controls.enabled = true;
  }
}
