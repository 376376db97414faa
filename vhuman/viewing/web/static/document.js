// The buttons and keys that undo, redo, save and open.

import { showDialog } from "./dialog.js";
import { $, button, el } from "./dom.js";

/** Returns the buttons. */
export function documentButtons(app) {
  const turn = async (way) => {
    app.cast.dispatchEvent(new Event("order"));
    const reply = await app.ask(way);
    if (reply) app.say(`${way === "undo" ? "Undone" : "Redone"}: ${reply.edit}`, false, 2);
  };
  const [undo, redo] = ["undo", "redo"].map((way) => button(way, way, () => turn(way), ".bare"));
  const keep = button("save", "Save", () => saveDialog(app, state));
  let state = null;

  app.link.on("document", (told) => {
    if (state && told.opened !== state.opened) app.cast.addEventListener("change", () => app.view.frame(app.cast.box()), { once: true });
    if (!state && told.opened === 1 && app.hello.gallery) openDialog(app, told);
    state = told;
    app.title = told.title;
    document.title = `${told.title} · vhuman`;
    $("h1").textContent = told.title;
    $("#unsaved").hidden = told.saved;
    for (const [element, verb, label] of [[undo, "Undo", told.undo], [redo, "Redo", told.redo]]) {
      element.disabled = !label;
      element.title = element.ariaLabel = label ? `${verb}: ${label}` : verb;
    }
  });
  addEventListener("keydown", (event) => {
    if (!(event.ctrlKey || event.metaKey) || event.altKey || $("dialog")) return;
    const isTyping = event.target.closest("textarea, input:not([type=range])"); // a field has an undo of its own
    const element = { s: keep, z: !isTyping && (event.shiftKey ? redo : undo), y: !isTyping && redo }[event.key.toLowerCase()];
    if (!element) return;
    event.preventDefault();
    element.click();
  });
  return [undo, redo, button("folder", "Open", () => openDialog(app, state)), keep];
}

async function saveDialog(app, { title }) {
  const listed = await app.ask("scene.list");
  if (!listed) return;
  const name = el("input.grow", { value: listed.name, required: true, autofocus: true, ariaLabel: "The scene's name" });
  const [submit, note] = [el("button.primary", { type: "submit" }), el("p.small", { role: "status" })];
  const replaces = () => listed.scenes.includes(name.value.trim()) && name.value.trim() !== title;
  const describe = () => {
    submit.textContent = replaces() ? "Replace" : "Save";
    Object.assign(note, { className: "small soft", textContent: `As ${listed.folder}/${name.value.trim()}.xml, where the stage runs.` });
  };
  const onsubmit = async (event) => {
    event.preventDefault();
    submit.disabled = true;
    try {
      const { file } = await app.link.ask({ type: "scene.save", name: name.value.trim(), replace: replaces() });
      dialog.close();
      app.say(`Saved ${file}`);
    } catch ({ message }) {
      Object.assign(note, { className: "small error", textContent: message });
    }
    submit.disabled = false;
  };
  const dialog = showDialog("Save the scene", el("form.line", { onsubmit, oninput: describe }, name, submit), note);
  describe();
  name.select();
}

async function openDialog(app, { saved }) {
  const listed = await app.ask("scene.list");
  if (!listed) return;
  const open = async (name, shipped) => {
    if (!saved && !confirm(`Open ${name}, and discard the changes that are not saved?`)) return;
    dialog.close();
    const toast = app.say(`Opening ${name}…`, false, 0);
    await app.ask("scene.open", { name, shipped, discard: !saved });
    toast.remove();
  };
  const group = (heading, names, shipped) =>
    names.length ? [el("h2", {}, heading), el("div.line.wrap", {}, names.map((name) => button(null, name, () => open(name, shipped))))] : [];
  const card = (name) =>
    el(
      "button",
      { type: "button", ariaLabel: name, onclick: () => open(name, true) },
      el("img", { src: `/stage/gallery/${name}.jpg`, alt: "", loading: "lazy" }),
      el("b", {}, name),
      el("small.soft", {}, listed.summaries[name]),
    );
  const dialog = showDialog(
    "Open a scene",
    ...(saved ? [] : [el("p.note.error", {}, "This scene has changes that are not saved. Opening another discards them.")]),
    ...group(`In ${listed.folder}`, listed.scenes, false),
    el("div.gallery", {}, listed.shipped.map(card)),
  );
  dialog.classList.add("wide");
}
