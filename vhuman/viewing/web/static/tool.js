// What the pen's page and the phone's share with the main one: the scene, its notices and the state of the connection.

import * as THREE from "three";
import { App } from "./app.js";
import { $ } from "./dom.js";

export function openTool(title) {
  const app = new App();
  document.title = `${title} · vhuman`;
  $("h1").textContent = title;
  app.report();
  return app;
}

/** Keep the camera on the model that `name()` gives, as it goes over the floor. */
export function keepInView({ cast, view }, name, distance = 3.6, height = 1.05) {
  let shown = null;
  view.before.push((dt) => {
    const puppet = cast.puppets.get(name());
    const hips = puppet?.transforms[0] && new THREE.Vector3().setFromMatrixPosition(puppet.transforms[0]).setY(height);
    if (!hips) return;
    if (puppet.facts.name !== shown) {
      const ahead = new THREE.Vector3(-0.35, 0.2, 1).transformDirection(puppet.transforms.at(-1));
      view.camera.position.copy(hips).addScaledVector(ahead, distance);
      view.controls.target.copy(hips);
      view.redraw();
    }
    shown = puppet.facts.name;
    const step = hips.sub(view.controls.target).setY(0).multiplyScalar(1 - 0.5 ** (dt / 0.4));
    if (step.length() < 1e-4) return;
    for (const point of [view.camera.position, view.controls.target]) point.add(step);
    view.redraw();
  });
}
