// Demonstrating in a WebXR headset. The user stands where the character stood, and afterwards watches from the side.

import * as THREE from "three";
import { Sign } from "./sign.js";

const WATCHING = { position: new THREE.Vector3(-0.95, 0, 1.5), turn: -0.65 }; // in the character's space
const SOONEST = 1000 / 75; // milliseconds between messages

export class Headset {
  #app;
  #lesson;
  #rig = new THREE.Group(); // the room's space, in which the user looks along -Z
  #camera = null; // the page's own, to go back to
  #sign = new Sign();
  #stance = new THREE.Matrix4();
  #sent = 0;

  constructor(app, lesson) {
    [this.#app, this.#lesson] = [app, lesson];
    this.#rig.add(this.#sign);
    app.view.before.push((dt, frame) => frame && this.#follow(frame));
    app.view.renderer.xr.addEventListener("sessionend", () => this.#leave());
    lesson.addEventListener("change", () => this.#arrange());
  }

  async start() {
    const { view } = this.#app;
    const wanted = { requiredFeatures: ["local-floor", "hand-tracking"] };
    const session = await navigator.xr.requestSession("immersive-vr", wanted).catch(({ message }) => {
      throw new Error(`VR did not start (${message}). Turn on hand tracking in the headset's settings.`);
    });
    this.#camera = view.camera;
    this.#rig.add((view.camera = this.#camera.clone()));
    view.scene.add(this.#rig);
    view.renderer.xr.enabled = true;
    await view.renderer.xr.setSession(session);
    if (!(await this.#begin())) session.end();
  }

  async #begin() {
    const stance = await this.#lesson.start();
    if (!stance) return false;
    const turn = new THREE.Quaternion().fromArray(stance.rotation).normalize();
    this.#stance.compose(new THREE.Vector3().fromArray(stance.position), turn, new THREE.Vector3(1, 1, 1));
    this.#arrange();
    return true;
  }

  #leave() {
    const { view } = this.#app;
    view.camera.removeFromParent();
    this.#rig.removeFromParent();
    view.camera = this.#camera;
    view.redraw();
    if (this.#lesson.isMine) this.#lesson.finish();
  }

  #arrange() {
    const isShowing = this.#lesson.state.state !== "idle";
    const place = new THREE.Matrix4().makeRotationY(isShowing ? Math.PI : WATCHING.turn);
    if (!isShowing) place.setPosition(WATCHING.position);
    place.premultiply(this.#stance).decompose(this.#rig.position, this.#rig.quaternion, this.#rig.scale);
    this.#sign.write(this.#lesson.text || "Nothing was picked up.", isShowing ? "Finish" : "Show again");
  }

  #follow(frame) {
    const space = this.#app.view.renderer.xr.getReferenceSpace();
    const hands = {};
    for (const { hand, handedness } of frame.session.inputSources) {
      const poses = [...(hand?.values() ?? [])].map((joint) => frame.getJointPose(joint, space));
      if (!poses.length || !poses.every(Boolean)) continue;
      hands[handedness] = poses.map(({ transform: { position: p } }) => [p.x, p.y, p.z].map((n) => +n.toFixed(4)));
    }
    const isShown = this.#lesson.isMine && this.#lesson.state.state === "recording";
    if (this.#sign.isPressed(Object.values(hands).map((joints) => joints[9]), !isShown)) {
      if (this.#lesson.state.state === "idle") this.#begin();
      else if (this.#lesson.isMine) this.#lesson.finish();
    }
    const now = frame.predictedDisplayTime || performance.now();
    if (!this.#lesson.isMine || now - this.#sent < SOONEST) return;
    this.#sent = now;
    this.#app.link.send({ type: "hands", time: now / 1000, ...hands });
  }
}
