// A canvas on the studio, with a camera to orbit. It draws only when something has changed.

import * as THREE from "three";
import { Studio } from "./studio.js";
import { OrbitControls } from "./three/controls/OrbitControls.js";

const FROM = new THREE.Vector3(-0.62, 0.4, 1).normalize();
const SLOW = 100; // milliseconds for a frame, beyond which as long again is left to messages and clicks

export class View {
  scene = new Studio();
  camera = new THREE.PerspectiveCamera(32, 1, 0.03, 400);
  /** Functions of the seconds since the last frame, and of the XR frame if there is one. They run before drawing. */
  before = [];
  /** Functions that run after each drawing. */
  after = [];
  /** Pixels at the bottom that something floats over. */
  covered = 0;
  #isStale = true;
  #time = 0;
  #drawn = -Infinity;
  #due = 0;
  #framed = null; // the box to keep in sight, until the user takes the camera

  constructor(canvas) {
    this.canvas = canvas;
    this.renderer = new THREE.WebGLRenderer({ canvas, antialias: true, alpha: true });
    this.renderer.toneMapping = THREE.NeutralToneMapping;
    Object.assign(this.renderer.shadowMap, { enabled: true, autoUpdate: false });
    this.controls = new OrbitControls(this.camera, canvas);
    Object.assign(this.controls, { maxPolarAngle: 0.53 * Math.PI, minDistance: 0.15, maxDistance: 150 });
    this.controls.zoomToCursor = true;
    this.controls.addEventListener("change", () => this.redraw());
    this.controls.addEventListener("start", () => (this.#framed = null));
    this.frame(new THREE.Box3(new THREE.Vector3(-0.6, 0, -0.3), new THREE.Vector3(0.6, 1.8, 0.9)));
    new ResizeObserver(() => this.#resize()).observe(canvas);
    this.renderer.xr.addEventListener("sessionend", () => setTimeout(() => this.#resize()));
    this.renderer.setAnimationLoop((time, frame) => this.#draw(time, frame));
  }

  redraw() {
    this.#isStale = true;
  }

  /** Look at all of a box, from the front and a little above. */
  frame(box) {
    if (box.isEmpty()) return;
    const middle = box.getCenter(new THREE.Vector3());
    const turn = new THREE.Matrix4().lookAt(FROM, new THREE.Vector3(), this.camera.up).transpose();
    const slope = Math.tan(THREE.MathUtils.degToRad(this.camera.fov / 2));
    let distance = 0.3;
    for (let k = 0; k < 8; k++) {
      const corner = new THREE.Vector3(...["x", "y", "z"].map((axis, bit) => (k >> bit & 1 ? box.max : box.min)[axis]));
      const { x, y, z } = corner.sub(middle).applyMatrix4(turn);
      distance = Math.max(distance, z + Math.max(Math.abs(x) / this.camera.aspect, 1.14 * Math.abs(y)) / slope);
    }
    this.controls.target.copy(middle);
    this.camera.position.copy(middle).addScaledVector(FROM, distance);
    this.controls.update();
    this.#framed = box.clone();
    this.light(box);
  }

  /** Have shadows fall throughout a box. */
  light(box) {
    if (box.isEmpty()) return;
    const sphere = box.getBoundingSphere(new THREE.Sphere());
    this.scene.light(sphere.set(sphere.center, 1.25 * sphere.radius));
    this.redraw();
  }

  #resize() {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    if (!width || !height || this.renderer.xr.isPresenting) return;
    this.renderer.setDrawingBufferSize(width, height, Math.min(devicePixelRatio, 2));
    this.camera.setViewOffset(width, height, 0, this.covered / 2, width, height);
    if (this.#framed) this.frame(this.#framed);
    this.redraw();
  }

  #draw(time, frame) {
    const dt = Math.min((time - this.#time) / 1000, 0.25);
    if (this.#drawn === this.#time && time - this.#drawn > SLOW) this.#due = time + Math.min(time - this.#drawn, 1000);
    this.#time = time;
    for (const callback of this.before) callback(dt, frame);
    if (!frame && (!this.#isStale || time < this.#due)) return;
    [this.#isStale, this.#drawn] = [false, time];
    this.renderer.shadowMap.needsUpdate = true;
    this.renderer.render(this.scene, this.camera);
    if (!frame) for (const callback of this.after) callback(dt);
  }
}
