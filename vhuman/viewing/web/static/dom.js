// Building elements. Text always goes in as text, so that no name from a file can become markup.

export const $ = (selector) => document.querySelector(selector);

/**
 * `tag` may have classes, as in "button.primary". Children that are false or missing are left out.
 * A property such as `onclick` is added as a listener: as a handler, it would cancel its event by returning false.
 */
export function el(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  for (const [property, value] of Object.entries(properties)) {
    if (property.startsWith("on")) element.addEventListener(property.slice(2), value);
    else element[property] = value;
  }
  element.classList.add(...classes);
  element.append(...children.flat().filter(Boolean));
  return element;
}

const ICONS = {
  play: "M8 5l11 7-11 7z",
  pause: "M8 5v14M16 5v14",
  stop: "M6.5 6.5h11v11h-11z",
  restart: "M4 4v5h5M4.6 9A8 8 0 1 1 4 13",
  download: "M12 4v11m-5-4l5 5 5-5M5 20h14",
  upload: "M12 16V5M7 9l5-5 5 5M5 20h14",
  remove: "M6 6l12 12M18 6L6 18",
  frame: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  person: "M12 11a3.5 3.5 0 1 0 0-7 3.5 3.5 0 0 0 0 7zM5 20c.6-4 3.2-6 7-6s6.4 2 7 6",
  object: "M12 3l8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9",
  furniture: "M3 8h18M5 8v11M19 8v11M5 12h14",
  hand: "M8 13V6.5a1.5 1.5 0 0 1 3 0V11V4.5a1.5 1.5 0 0 1 3 0V11V6a1.5 1.5 0 0 1 3 0v9c0 3.5-2 6-5.5 6-3 0-4.5-2-7-6.5-.8-1.5 1-2.5 2-1.3L8 15",
  port: "M12 19a7 7 0 1 0 0-14 7 7 0 0 0 0 14zM12 2v5M12 17v5M2 12h5M17 12h5",
  sensor: "M12 13a1 1 0 1 0 0-2 1 1 0 0 0 0 2zM8.5 8.5a5 5 0 0 0 0 7M15.5 8.5a5 5 0 0 1 0 7M5.5 5.5a9 9 0 0 0 0 13M18.5 5.5a9 9 0 0 1 0 13",
  contact: "M3 12h6M6.5 9l3 3-3 3M21 12h-6M17.5 9l-3 3 3 3M12 5v14",
  headset: "M3 8h18v9h-5.5L13 14h-2l-2.5 3H3z",
  camera: "M3 7h12v10H3zM15 11l6-3.5v9L15 13",
  undo: "M9 5L4 10l5 5M4 10h10a5 5 0 0 1 0 10h-3",
  redo: "M15 5l5 5-5 5M20 10H10a5 5 0 0 0 0 10h3",
  folder: "M3 6h6l2 2.5h10V19H3z",
  save: "M5 4h11l3 3v13H5zM9 4v5h6M8.5 20v-6h7v6",
  sliders: "M4 8h9M17 8h3M4 16h3M11 16h9M15 6v4M9 14v4",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
};

export function icon(name) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.classList.add("icon");
  svg.ariaHidden = "true";
  path.setAttribute("d", ICONS[name]);
  svg.append(path);
  return svg;
}

/** The class "bare" shows only the icon. */
export function button(picture, label, onclick, classes = "") {
  const properties = { type: "button", title: label, ariaLabel: label, onclick };
  return el(`button${classes}`, properties, picture && icon(picture), el("span", {}, label));
}

/** A click listener for which a double click counts once. */
export const single = (onclick) => (event) => event.detail > 1 || onclick(event);

export function toggle(picture, label, isOn, onchange) {
  const element = button(picture, label, () => onchange((element.ariaPressed = `${(isOn = !isOn)}`) === "true"));
  element.ariaPressed = `${isOn}`;
  return element;
}

/** Hand the user a file. */
export function save(blob, name) {
  const link = el("a", { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}
