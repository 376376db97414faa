// The one dialog that the page shows at a time.

import { $, button, el } from "./dom.js";

export function showDialog(title, ...children) {
  $("dialog")?.remove();
  const dialog = el("dialog.card", { ariaLabel: title, onclose: () => dialog.remove() });
  dialog.append(el("div.line", {}, el("b.grow", {}, title), button("remove", "Close", () => dialog.close(), ".bare")), ...children);
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}
