// Sending a mesh or a rig to the stage, by dropping it on the page or choosing it.

import { $, button, el } from "./dom.js";
import { spelled } from "./properties.js";

const WITHOUT_AXES = /\.(obj|stl|ply|off)$/i; // other formats state which way is up
const UNITS = { 0.001: "millimetres", 0.01: "centimetres" };

/** Takes drops anywhere on the page. Returns the panel's part. */
export function dropzone(app, pointer) {
  const up = el("select", { ariaLabel: "The mesh's up axis" }, new Option("Y is up", "y"), new Option("Z is up", "z"));
  const chooser = el("input", { type: "file", multiple: true, hidden: true });
  chooser.addEventListener("change", () => send(app, [...chooser.files], { up: up.value }).then(() => (chooser.value = "")));

  const mark = (isOver) => $(".viewer").classList.toggle("dropping", isOver);
  addEventListener("dragleave", (event) => event.relatedTarget || mark(false));
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    mark(true);
  });
  addEventListener("drop", async (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    mark(false);
    const hit = event.target === app.view.canvas && pointer.hit(pointer.rayAt(event));
    const place = hit?.isLevel && { on: hit.facts.name, position: hit.point.toArray().join(" ") };
    const dropped = [...event.dataTransfer.items].filter(({ kind }) => kind === "file").map((item) => item.webkitGetAsEntry() ?? item.getAsFile());
    send(app, (await Promise.all(dropped.map((entry) => filesIn(entry)))).flat(), { up: up.value, ...place });
  });

  return el(
    "div.dropzone",
    {},
    el("b", {}, "Drop in a mesh or a rig"),
    el("span.soft.small", {}, "OBJ, STL, PLY, glTF, VRM or FBX, or a folder with its textures. A rig takes the character's place."),
    el("div.line", {}, button("upload", "Choose files", () => chooser.click()), up, chooser),
  );
}

/** A file, or all those in a folder, named by their paths. Hidden ones are left out. */
async function filesIn(entry) {
  if (entry instanceof File) return [entry];
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) return [new File([await new Promise((...ends) => entry.file(...ends))], entry.fullPath.slice(1))];
  const [reader, files] = [entry.createReader(), []];
  for (let batch; (batch = await new Promise((...ends) => reader.readEntries(...ends))).length; ) {
    for (const inner of batch) files.push(...(await filesIn(inner)));
  }
  return files;
}

async function send(app, files, options) {
  const limit = app.hello.limits.upload;
  if (!files.length) return;
  if (files.reduce((sum, { size }) => sum + size, 0) > limit) {
    return app.say(`That is larger than the limit of ${limit / 1e6} MB. Simplify the model.`, true);
  }
  if (!files.some(({ name }) => WITHOUT_AXES.test(name))) delete options.up;
  const body = new FormData();
  for (const file of files) body.append("file", file);
  const query = new URLSearchParams({ ...options, ...(app.character && { character: app.character }) });
  const response = await app.fetch(`Reading ${files[0].name}…`, `/upload?${query}`, { method: "POST", body });
  if (!response) return;
  const { name, kind, size, scale } = await response.json();
  if (kind === "character") return app.say(`${name} has a new rig`);
  app.say(`Added ${name}: ${spelled(size)}${UNITS[scale] ? `, taken to be in ${UNITS[scale]}` : ""}. Its properties change that.`, false, 8);
}
