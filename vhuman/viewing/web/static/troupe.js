// The Show tab, for creatures and puppets: their clips, which finger drives what, and a place for a performer.

import * as THREE from "three";
import { $, button, el } from "./dom.js";

const KEEPING_UP = 0.5; // seconds: the half-life with which the camera follows the figures over the floor

export async function install(app) {
  const panel = app.tab("Show");
  for (const tool of $(".tools").querySelectorAll("[aria-pressed]")) tool.hidden = true; // those are for grasps
  follow(app);
  const { state } = (await app.ask("troupe.state")) ?? {};
  if (!state) return;

  const status = el("p.note", { role: "status" });
  const tell = ({ notice }) => Object.assign(status, { textContent: notice, hidden: !notice });
  app.link.on("troupe", tell);
  tell(state);
  panel.append(status);
  if (state.script) panel.append(...(await import(state.script)).controls(app, state));
  if (state.clips.length) {
    const clips = state.clips.map((clip) => button("play", clip, () => app.ask("troupe.play", { clip })));
    panel.append(el("b", {}, "Clips"), el("div.line.wrap", {}, clips));
  } else {
    panel.append(el("p.soft", {}, "This is a recording, played over and over."));
  }
  for (const [number, name] of state.guides.entries()) {
    const response = await app.fetch(`Drawing ${name}…`, `/download/guide${number}.png`);
    if (!response) continue;
    const href = URL.createObjectURL(new Blob([await response.blob()], { type: "image/png" }));
    const picture = el("img", { src: href, alt: `Which finger drives what in ${name}`, style: "width: 100%" });
    panel.append(el("b", {}, `${name}: fingers and starting pose`), el("a", { href, target: "_blank" }, picture));
  }
}

function follow({ cast, view }) {
  let aim = null;
  view.before.push((dt, frame) => {
    const roots = [...cast.puppets.values()].map(({ transforms }) => transforms[0]).filter(Boolean);
    if (frame || !roots.length) return;
    const middle = new THREE.Vector3();
    for (const root of roots) middle.addScaledVector(new THREE.Vector3().setFromMatrixPosition(root), 1 / roots.length);
    aim ??= middle.setY(0).clone();
    const step = middle.setY(0).sub(aim).multiplyScalar(1 - 0.5 ** (dt / KEEPING_UP));
    if (step.length() < 1e-5) return;
    for (const point of [aim, view.camera.position, view.controls.target]) point.add(step);
    view.redraw();
  });
}
