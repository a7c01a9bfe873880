// Draws a board as the API writes it, and animates the steps of a move. There are no rules here.

import { chainArt, iceArt, pieceArt, square, svg } from "./pieces.js";

const SIZE = 100;
const MARGIN = 14;
const GROUND = "#2b2154";
const EMPTY = "_";

export const parseCell = (text) => ({
  piece: text.replace(/[~&]+$/, ""),
  ice: text.split("~").length - 1,
  chained: text.endsWith("&"),
});
export const cellText = ({ piece, ice, chained }) => piece + "~".repeat(ice) + (chained ? "&" : "");

const placed = ([x, y], ...art) => svg("g", { transform: `translate(${x * SIZE} ${y * SIZE})` }, ...art);
const offset = (from, to) => ({ translate: `${(to[0] - from[0]) * SIZE}px ${(to[1] - from[1]) * SIZE}px` });

/** One cell on its own, for a palette or a legend. */
export function pieceIcon(text) {
  const { piece, ice, chained } = parseCell(text);
  const ground = piece === "#" ? { fill: "none", stroke: "#8d89a6", "stroke-width": 5, "stroke-dasharray": "12 10" } : { fill: GROUND };
  const art = [square(50, 18, ground), ...iceArt(ice), ...pieceArt(piece), ...(chained ? chainArt() : [])];
  return svg("svg", { class: "piece-icon", viewBox: "-54 -54 108 108", "aria-hidden": "true" }, ...art);
}

export class BoardView {
  #cells = [];
  #pieces = new Map();
  #layers = {};

  constructor(holder, rows) {
    this.element = svg("svg", { role: "img" });
    holder.replaceChildren(this.element);
    if (rows) this.draw(rows);
  }

  /** The board as it stands, in the API's text. */
  get rows() {
    return this.#cells.map((row) => row.map(cellText).join(" "));
  }

  draw(rows) {
    this.#cells = rows.map((row) => row.trim().split(/\s+/).map(parseCell));
    this.#paint();
  }

  /** The [x, y] under a pointer event, holes included, or null outside the board. */
  cellAt({ clientX, clientY }) {
    const point = new DOMPoint(clientX, clientY).matrixTransform(this.element.getScreenCTM().inverse());
    const [x, y] = [point.x, point.y].map((along) => Math.floor(along / SIZE + 0.5));
    return this.#cells[y]?.[x] ? [x, y] : null;
  }

  /** Outline these cells, until the next call or drawing. */
  mark(cells) {
    const outline = { fill: "none", stroke: "#fff", "stroke-width": 6, class: "mark" };
    this.#layers.marks.replaceChildren(...cells.map((at) => placed(at, square(47, 12, outline))));
  }

  /** Animate steps, ending on the board that they lead to. `speed` may be Infinity. */
  async play(steps, speed = 1) {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) speed = Infinity;
    this.mark([]);
    for (const step of steps) {
      if (speed < Infinity) await Promise.allSettled(this.#animate(step, speed).map((each) => each.finished));
      this.#apply(step);
      if (speed < Infinity) this.#paint();
    }
    this.#paint();
  }

  #paint() {
    const [width, height] = [this.#cells[0].length, this.#cells.length];
    const names = ["frame", "floor", "pieces", "chains", "marks"];
    const { frame, floor, pieces, chains } = (this.#layers = Object.fromEntries(names.map((name) => [name, svg("g")])));
    this.#pieces.clear();
    this.#cells.forEach((row, y) =>
      row.forEach(({ piece, ice, chained }, x) => {
        if (piece === "#") return;
        frame.append(placed([x, y], square(SIZE / 2 + MARGIN - 2, 12, { fill: GROUND })));
        floor.append(placed([x, y], square(48, 10, { fill: (x + y) % 2 ? "#3a2f6b" : "#423677" }), ...iceArt(ice)));
        pieces.append(placed([x, y], this.#piece([x, y], piece)));
        if (chained) chains.append(placed([x, y], ...chainArt()));
      }),
    );
    const corner = -SIZE / 2 - MARGIN;
    this.element.setAttribute("viewBox", `${corner} ${corner} ${width * SIZE + 2 * MARGIN} ${height * SIZE + 2 * MARGIN}`);
    this.element.setAttribute("aria-label", `A board of ${width} by ${height}`);
    this.element.dataset.rows = this.rows.join("\n");
    this.element.replaceChildren(...Object.values(this.#layers));
  }

  #piece(at, piece) {
    const art = svg("g", {}, ...pieceArt(piece));
    this.#pieces.set(String(at), art);
    return art;
  }

  #animate(step, speed) {
    const run = (element, frames, ms, more = {}) =>
      element.animate(frames, { duration: ms / speed, fill: "forwards", easing: "ease-in-out", ...more });
    const pieceAt = (at) => this.#pieces.get(String(at));
    const slide = (from, to, more) => run(pieceAt(from), [offset(from, from), offset(from, to)], 220, more);
    const vanish = (at) => run(pieceAt(at), [{ scale: 1 }, { scale: 1.2, offset: 0.35 }, { scale: 0 }], 300);
    const flash = (at) => {
      const light = square(48, 10, { fill: "#fff" });
      this.#layers.marks.append(placed(at, light));
      return run(light, [{ opacity: 0.75 }, { opacity: 0 }], 340);
    };
    const fall = ({ piece, path, new: isNew }) => {
      const art = isNew ? svg("g", {}, ...pieceArt(piece)) : pieceAt(path[0]);
      if (isNew) this.#layers.pieces.append(placed(path[0], art));
      const ms = 130 + 50 * (path.at(-1)[1] - path[0][1]);
      return run(art, path.map((at) => offset(path[0], at)), ms, { easing: "ease-in" });
    };
    switch (step.type) {
      case "swap":
      case "swap_back": {
        const more = step.type === "swap" ? {} : { direction: "alternate", iterations: 2 };
        return [slide(step.from, step.to, more), slide(step.to, step.from, more)];
      }
      case "clear": {
        const struck = [...step.fired.flatMap((fired) => fired.cells), ...step.hits.map((hit) => hit.at)];
        return [...step.cells.map(vanish), ...struck.map(flash)];
      }
      case "fall":
        return step.pieces.map(fall);
      case "drop":
        return step.cells.map(vanish);
      case "transform":
        return [flash(step.at)];
      case "shuffle":
        return step.slides.map(({ from, to }) => slide(from, to, { duration: 600 / speed }));
      default:
        return [];
    }
  }

  #apply(step) {
    const cell = ([x, y]) => this.#cells[y][x];
    switch (step.type) {
      case "swap":
        [cell(step.from).piece, cell(step.to).piece] = [cell(step.to).piece, cell(step.from).piece];
        break;
      case "clear":
        for (const at of step.cells) cell(at).piece = EMPTY;
        for (const { at, what, left } of step.hits) {
          if (what === "ice") cell(at).ice = left;
          else if (what === "chain") cell(at).chained = false;
          else cell(at).piece = what === "blocker" && left ? `X${left > 1 ? left : ""}` : EMPTY;
        }
        for (const { at, piece } of step.created) cell(at).piece = piece;
        break;
      case "fall":
        for (const moved of step.pieces) if (!moved.new) cell(moved.path[0]).piece = EMPTY;
        for (const { path, piece } of step.pieces) cell(path.at(-1)).piece = piece;
        break;
      case "drop":
        for (const at of step.cells) cell(at).piece = EMPTY;
        break;
      case "transform":
        cell(step.at).piece = step.piece;
        break;
      case "shuffle":
        this.draw(step.board);
        break;
    }
  }
}
