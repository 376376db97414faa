// Plays the clip that is inside the page.

import * as THREE from "three";
import { Closeup } from "./closeup.js";
import { $, button, el, save, toggle } from "./dom.js";
import { loadGlb } from "./puppet.js";
import { Timeline } from "./timeline.js";
import { View } from "./view.js";

const REST = 0.7; // seconds on the last frame

const view = new View($("#view"));
view.covered = 56;
const bytes = await (await fetch(`data:model/gltf-binary;base64,${$("#clip").textContent}`)).arrayBuffer();
const { scene, animations, parser } = await loadGlb(bytes);
const { fps, marks } = parser.json.animations[0].extras;
const [{ duration }] = animations;
const mixer = new THREE.AnimationMixer(scene);
const action = mixer.clipAction(animations[0]).setLoop(THREE.LoopOnce).play();
action.clampWhenFinished = true;
view.scene.add(scene);

const bodies = [];
scene.traverse((top) => {
  if (top.userData.character === undefined) return;
  const joints = new Map();
  top.traverse((node) => joints.set(node.userData.hanim, node));
  const joint = (name) => joints.get(name)?.getWorldPosition(new THREE.Vector3());
  bodies.push({ name: top.userData.character, top, joints, joint, holds: {} });
});

let [time, isPlaying] = [0, !matchMedia("(prefers-reduced-motion)").matches];
const timeline = new Timeline({
  onseek: (frame) => show(frame / fps, false),
  ontoggle: () => show(time < duration ? time : 0, !isPlaying),
});
timeline.span = {
  fps,
  first: 0,
  last: Math.round(duration * fps),
  marks: marks.map((mark) => ({ ...mark, frame: mark.time * fps })),
};

function show(when, goOn) {
  [time, isPlaying] = [when, goOn];
  action.paused = false;
  mixer.setTime(Math.min(time, duration));
  scene.updateMatrixWorld();
  for (const body of bodies) {
    const past = marks.filter((mark) => mark.character === body.name && mark.time <= time);
    body.holds = Object.fromEntries(past.map(({ side, kind, object }) => [side, kind === "grasp" && object]));
  }
  timeline.show(Math.min(time, duration) * fps, isPlaying);
  view.redraw();
}

/** Around all that happens. */
function extent() {
  const box = new THREE.Box3();
  for (let step = 8; step >= 0; step--) {
    show((duration * step) / 8, isPlaying);
    for (const { joints, joint } of bodies) for (const name of joints.keys()) if (name) box.expandByPoint(joint(name));
    for (const node of scene.children) if (node.userData.object !== undefined) box.expandByObject(node);
  }
  return box.expandByVector(new THREE.Vector3(0.08, 0.16, 0.08));
}

const box = extent();
const closeup = new Closeup(view, () => bodies.filter(({ top }) => top.scale.x > 0.01));
const tools = el(
  "div.tools.card",
  {},
  toggle("hand", "Close-up", true, (isOn) => {
    closeup.isWanted = isOn;
    view.redraw();
  }),
  button("frame", "Fit", () => view.frame(box)),
  self === top && button("download", "GLB", () => save(new Blob([bytes]), "clip.glb")),
);
$(".viewer").append(closeup.element, tools, timeline.element);
view.frame(box);
view.before.push((dt) => isPlaying && show((time + dt) % (duration + REST), true));
