// Playing a creature or a puppet with the hands that a headset or a webcam sees.

import * as THREE from "three";
import { button, el } from "stage/dom.js";
import { Webcam } from "./webcam.js";

const ACROSS = 0.7; // metres that the figures measure in a headset
const SPOT = new THREE.Vector3(0, 0.95, -0.8); // where they stand in the room: ahead, and below the eyes
const SOONEST = 1000 / 75; // milliseconds between messages

/** The elements for the Show tab. `state` is the stage's troupe message. */
export function controls(app, state) {
  const place = {
    isMine: false,
    async start() {
      const reply = await app.ask("troupe.join");
      if (reply) role.textContent = `You play ${reply.plays.join(" and ")}.`;
      return mark(Boolean(reply));
    },
    async quit() {
      mark(false);
      await app.ask("troupe.quit");
    },
  };
  const webcam = new Webcam(app, place);
  const attempt = (start) => () => start().catch((error) => app.say(error.message, true));
  const inVr = button("headset", "Enter VR", attempt(headset(app, place)), ".primary.grow");
  const onCamera = button("camera", "Use the webcam", attempt(() => webcam.start()), ".grow");
  const role = el("span.grow");
  const starts = el("div.line.wrap", {}, inVr, onCamera);
  const during = el("div.line", { hidden: true }, role, button("stop", "Stop", place.quit));
  const mark = (isMine) => {
    [starts.hidden, during.hidden] = [isMine, !isMine];
    return (place.isMine = isMine);
  };
  app.link.on("close", () => mark(false));

  const noVr = el("p.soft.small", {}, "For VR, serve with --host, and open the page in a headset's browser.");
  const noCamera = el("p.soft.small", { hidden: state.webcam }, "For the webcam, serve with --mediapipe.");
  [inVr.disabled, onCamera.disabled] = [true, !state.webcam];
  navigator.xr?.isSessionSupported("immersive-vr").then((has) => (inVr.disabled = !(noVr.hidden = has)), () => {});
  return [el("b", {}, "Perform"), starts, during, noVr, noCamera, webcam.video];
}

/** Returns the function that starts a session. */
function headset({ cast, link, view }, place) {
  const room = new THREE.Group();
  let [camera, sent] = [null, 0];

  view.before.push((dt, frame) => {
    if (!frame || !place.isMine || performance.now() - sent < SOONEST) return;
    sent = performance.now();
    const message = { type: "hands" };
    for (const { hand, handedness } of frame.session.inputSources) {
      const poses = [...(hand?.values() ?? [])].map((joint) => frame.getJointPose(joint, view.renderer.xr.getReferenceSpace()));
      if (poses.length && poses.every(Boolean)) message[handedness] = poses.map(({ transform: { position: p } }) => [p.x, p.y, p.z]);
    }
    link.send(message);
  });
  view.renderer.xr.addEventListener("sessionend", () => {
    room.clear().removeFromParent();
    view.camera = camera;
    view.redraw();
    place.quit();
  });

  return async () => {
    const wanted = { requiredFeatures: ["local-floor", "hand-tracking"] };
    const session = await navigator.xr.requestSession("immersive-vr", wanted).catch(({ message }) => {
      throw new Error(`VR did not start (${message}). Turn on hand tracking in the headset's settings.`);
    });
    const box = cast.box();
    const scale = Math.max(...box.getSize(new THREE.Vector3()).toArray(), 0.01) / ACROSS;
    box.getCenter(room.position).setY(0).addScaledVector(SPOT, -scale);
    room.scale.setScalar(scale);
    camera = view.camera;
    view.scene.add(room.add((view.camera = camera.clone())));
    view.renderer.xr.enabled = true;
    await view.renderer.xr.setSession(session);
    if (!(await place.start())) session.end();
  };
}
