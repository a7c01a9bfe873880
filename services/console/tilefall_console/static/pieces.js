// The art of a cell, in a square of 100 around the origin. Each colour has its own shape.

const HEART = "M0 34C-46 4-38-32-17-32-8-32-3-27 0-20 3-27 8-32 17-32 38-32 46 4 0 34Z";
const TILES = {
  R: { name: "red", fill: "#fa3a58", edge: "#b3173a", shape: HEART },
  O: { name: "orange", fill: "#ff8f22", edge: "#bd5608", shape: "M0-36 31-18V18L0 36-31 18V-18Z" },
  Y: { name: "yellow", fill: "#ffd92e", edge: "#bf9000", shape: "M0-36 12-14 36-9 19 9 22 33 0 23-22 33-19 9-36-9-12-14Z" },
  G: { name: "green", fill: "#47cc45", edge: "#1e8a2c", shape: "M-19-31H19Q31-31 31-19V19Q31 31 19 31H-19Q-31 31-31 19V-19Q-31-31-19-31Z" },
  B: { name: "blue", fill: "#2fa1ff", edge: "#1463c2", shape: "M0-38C10-22 28-8 28 9A28 27 0 0 1-28 9C-28-8-10-22 0-38Z" },
  P: { name: "purple", fill: "#bf58fa", edge: "#7e27bd", shape: "M0-32 35 29H-35Z" },
};
const STONES = ["#beb4c4", "#928ab0", "#6f6999"];

export function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

const path = (d, fill, stroke = "none", width = 4) =>
  svg("path", { d, fill, stroke, "stroke-width": width, "stroke-linejoin": "round", "stroke-linecap": "round" });
const disc = (cx, cy, r, fill, more = {}) => svg("circle", { cx, cy, r, fill, ...more });
export const square = (half, rx, more) => svg("rect", { x: -half, y: -half, width: 2 * half, height: 2 * half, rx, ...more });

function tile({ shape, fill, edge }, mark) {
  const body = svg("g", {}, path(shape, edge, edge, 9), path(shape, fill, fill, 2));
  if (mark === "-") body.append(path("M-17-7H17M-20 6H20M-12 19H12", "none", "#fff", 6));
  else if (mark === "|") body.append(path("M-13-11V18M0-17V22M13-11V18", "none", "#fff", 6));
  else body.append(svg("ellipse", { cx: -8, cy: -7, rx: 8, ry: 5, fill: "#fff", opacity: 0.45, transform: "rotate(-35 -8 -7)" }));
  if (mark !== "*") return [body];
  body.setAttribute("transform", "scale(.72)");
  const wrapper = { fill: "#fff", stroke: fill, "stroke-width": 6 };
  return [square(34, 7, { ...wrapper, transform: "rotate(45)" }), square(34, 7, wrapper), disc(0, 0, 35, "#fff"), body];
}

function bomb() {
  const sprinkles = Object.values(TILES).map(({ fill }, at) => disc(0, -22, 8, fill, { transform: `rotate(${60 * at + 15})` }));
  return [disc(0, 0, 38, "#2a1857", { stroke: "#fff", "stroke-width": 4 }), ...sprinkles, disc(0, 0, 6, "#fff")];
}

function blocker(hits) {
  const studs = Array.from({ length: hits }, (_, at) => disc((at - (hits - 1) / 2) * 18, 0, 6.5, "#ffc420", { stroke: "#3a3358", "stroke-width": 2 }));
  const joints = path("M-44-16H44M-44 16H44M0-44V-16M0 16V44M-30-16V16M30-16V16", "none", "#3a335877", 3);
  return [square(45, 9, { fill: STONES[hits - 1] ?? STONES[2] }), joints, ...studs];
}

const shell = () => [
  path("M-12 34-38 0Q-40-18-24-20-18-36 0-32 18-36 24-20 40-18 38 0L12 34Z", "#ffa4c4", "#c9547f"),
  path("M-8 20-22-16M0 20V-28M8 20 22-16", "none", "#c9547f", 3),
  disc(0, 15, 16, "#fafaff", { stroke: "#9d93c4", "stroke-width": 3 }),
];
const acorn = () => [
  path("M-25-6C-27 20-12 32 0 39 12 32 27 20 25-6Z", "#e8a454", "#9c5f1d"),
  path("M0-26 4-39", "none", "#b9814f", 7),
  path("M-32-4C-32-34 32-34 32-4Z", "#96562f", "#5f3317"),
];
const random = () => [disc(0, 0, 24, "#ffffff2e", { stroke: "#ffffff66", "stroke-width": 3, "stroke-dasharray": "7.5 7.58" })];

/** The shapes of a piece such as "R-", "X2" or "@". None for an empty cell or a hole. */
export function pieceArt(piece) {
  if (piece[0] in TILES) return tile(TILES[piece[0]], piece[1]);
  if (piece[0] === "X") return blocker(Number(piece[1] ?? 1));
  return { "@": bomb, $: shell, "!": acorn, ".": random }[piece]?.() ?? [];
}

export function iceArt(layers) {
  if (!layers) return [];
  const pane = square(46, 9, { fill: layers > 1 ? "#e4f6ff" : "#7cc8f7", "fill-opacity": layers > 1 ? 0.85 : 0.6, stroke: "#e4f6ff", "stroke-width": 3 });
  const glints = path("M-38-22-22-38M24 38 38 24", "none", "#ffffffb0", 3);
  return layers > 1 ? [pane, square(38, 5, { fill: "none", stroke: "#60b4f5", "stroke-width": 3 })] : [pane, glints];
}

export function chainArt() {
  const cross = "M-38-38 38 38M38-38-38 38";
  const links = path(cross, "none", "#e3e5f2", 7);
  links.setAttribute("stroke-dasharray", "9 10.7");
  return [path(cross, "none", "#26144a", 12), links];
}
