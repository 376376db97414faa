// The objects' ports, each as a cage with a label by which it can be dragged.

import * as THREE from "three";
import { $, el } from "./dom.js";

const LOOK = { color: 0x7048e8, transparent: true, depthTest: false, toneMapped: false };
const [WIRE, FILL] = [new THREE.LineBasicMaterial(LOOK), new THREE.MeshBasicMaterial({ ...LOOK, opacity: 0.14 })];
const FORMS = {
  box: new THREE.BoxGeometry(2, 2, 2),
  cylinder: new THREE.CylinderGeometry(1, 1, 2, 32),
  sphere: new THREE.SphereGeometry(1, 24, 16),
};
const ring = () => new THREE.EdgesGeometry(new THREE.CircleGeometry(1, 40));
const OUTLINES = {
  box: [new THREE.EdgesGeometry(FORMS.box)],
  cylinder: [new THREE.EdgesGeometry(FORMS.cylinder, 30)],
  sphere: [ring(), ring().rotateX(Math.PI / 2), ring().rotateY(Math.PI / 2)],
};
const MOST_ASKED = 24; // objects whose ports are found from their shapes

export class Ports extends EventTarget {
  isShown = false;
  #app;
  #pointer;
  #group = new THREE.Group();
  #found = new Map(); // by the address of an object that has none of its own
  #items = [];
  #isDragging = false;

  constructor(app, pointer) {
    super();
    [this.#app, this.#pointer] = [app, pointer];
    app.view.scene.add(this.#group);
    app.cast.addEventListener("change", () => this.#build());
    app.view.before.push(() => this.#follow());
    app.view.after.push(() => this.#label());
  }

  show(isShown) {
    this.isShown = isShown;
    this.#build();
    this.dispatchEvent(new Event("change"));
  }

  async copy(object) {
    const reply = await this.#app.ask("ports", { object });
    if (!reply) return;
    await navigator.clipboard.writeText(reply.xml).then(
      () => this.#app.say(`Copied the ports of ${object}, for its annotation`),
      () => this.#app.say("The browser refuses the clipboard. Allow it for this page.", true),
    );
  }

  /** Not during a drag, which would lose its label. */
  #build() {
    if (this.#isDragging) return;
    this.#group.clear();
    for (const { tag } of this.#items.splice(0)) tag.remove();
    const puppets = this.isShown ? this.#app.cast.ofKind("object") : [];
    for (const puppet of puppets) {
      const { ports, url } = puppet.facts;
      for (const port of ports.length ? ports : (this.#found.get(url) ?? [])) this.#add(puppet, port);
    }
    this.#follow();
    this.#label();
    this.#app.view.redraw();
    const bare = puppets.filter(({ facts }) => !facts.fixed && !facts.ports.length).slice(0, MOST_ASKED);
    const next = bare.find(({ facts }) => !this.#found.has(facts.url));
    if (next) this.#find(next.facts);
  }

  async #find({ name, url }) {
    this.#found.set(url, []);
    const reply = await this.#app.ask("ports", { object: name });
    if (!reply) return;
    this.#found.set(url, [...reply.ports, ...reply.marks.map((mark) => ({ ...mark, isMark: true }))]);
    this.#build();
  }

  #add(puppet, { name, form, position, rotation, half, isMark }) {
    const cage = new THREE.Mesh(FORMS[form], FILL).add(...OUTLINES[form].map((lines) => new THREE.LineSegments(lines, WIRE)));
    cage.position.fromArray(position);
    cage.quaternion.fromArray(rotation).normalize();
    cage.scale.fromArray(half);
    const holder = Object.assign(new THREE.Group().add(cage), { matrixAutoUpdate: false });
    const tag = el("div.tag", { title: isMark ? "Found from the shape" : `Drag to move this port of ${puppet.facts.name}` }, name);
    const item = { puppet, name, cage, holder, tag };
    if (!isMark) tag.addEventListener("pointerdown", (event) => this.#drag(item, event));
    this.#items.push(item);
    this.#group.add(holder);
    $("#view").after(tag);
  }

  #follow() {
    for (const { puppet, holder } of this.#items) if (puppet.transforms[0]) holder.matrix.copy(puppet.transforms[0]);
    this.#group.updateMatrixWorld(true);
  }

  /** Beside its port, and pushed down until it is clear of the others. */
  #label() {
    const { camera, canvas } = this.#app.view;
    const taken = [];
    for (const { cage, tag } of this.#items) {
      const { x, y, z } = cage.getWorldPosition(new THREE.Vector3()).project(camera);
      let [left, top] = [((x + 1) * canvas.clientWidth) / 2 + 26, ((1 - y) * canvas.clientHeight) / 2 - 8];
      const level = top;
      while (taken.some(([a, b]) => Math.abs(a - left) < 64 && Math.abs(b - top) < 17)) top += 6;
      taken.push([left, top]);
      tag.hidden = z > 1;
      tag.style.setProperty("--drop", `${top - level}px`);
      tag.style.translate = `${left}px ${top}px`;
    }
  }

  /** Across the line of sight. */
  #drag({ puppet, name, cage, holder, tag }, down) {
    const { view } = this.#app;
    const start = cage.getWorldPosition(new THREE.Vector3());
    const plane = new THREE.Plane().setFromNormalAndCoplanarPoint(view.camera.getWorldDirection(new THREE.Vector3()), start);
    const at = (event) => this.#pointer.rayAt(event).intersectPlane(plane, new THREE.Vector3());
    const offset = start.clone().sub(at(down));
    let hasMoved = false;
    this.#isDragging = true;
    tag.setPointerCapture(down.pointerId);
    const move = (event) => {
      cage.position.copy(holder.worldToLocal(at(event).add(offset)));
      hasMoved = true;
      view.redraw();
    };
    const drop = async () => {
      tag.removeEventListener("pointermove", move);
      this.#isDragging = false;
      const moved = { object: puppet.facts.name, port: name, position: cage.position.toArray() };
      if (!hasMoved || !(await this.#app.ask("port", moved))) this.#build();
    };
    tag.addEventListener("pointermove", move);
    tag.addEventListener("lostpointercapture", drop, { once: true });
  }
}
