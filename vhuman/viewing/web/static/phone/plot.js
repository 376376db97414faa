// A gesture's velocity, with its features.

const [WIDTH, HEIGHT] = [300, 100];

function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** `top` is the speed at its edge, and `seconds` its width. */
export function plot(title, { times, vertical, horizontal, hops }, top, seconds) {
  const at = (time, speed) => [(WIDTH * time) / seconds, (HEIGHT / 2) * (1 - speed / top)];
  const line = (values, stroke) => svg("polyline", { stroke, points: values.map((value, k) => at(times[k], value)).join(" ") });
  const found = hops.length ? `${hops.length} hop${hops.length > 1 ? "s" : ""}` : "no clear features";
  return svg(
    "svg",
    { class: "plot", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": `${title}: ${found}` },
    svg("path", { d: `M0 ${HEIGHT / 2}H${WIDTH}`, stroke: "#dde1e8" }),
    line(horizontal, "#1c7ed6"),
    line(vertical, "#d9480f"),
    ...hops.flat().map((feature) => at(...feature)).map(([cx, cy]) => svg("circle", { cx, cy, r: 3, fill: "#1b2130" })),
    svg("text", { x: 5, y: 12 }, `${title}: ${found}`),
    svg("text", { x: 5, y: HEIGHT - 5 }, `red: upward; blue: forward; ±${top.toFixed(1)} m/s`),
  );
}
