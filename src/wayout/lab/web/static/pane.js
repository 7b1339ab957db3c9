// One algorithm's card: its heading, its picture, and a readout for the cell under the cursor.

import { byId, element, formatNumber } from "./dom.js";
import * as drawing from "./drawing.js";
import { WALL } from "./maze.js";
import { Replay } from "./replay.js";

const GRID_LINES_FROM = 9; // Pixels per cell.
const THIN_WALLS_FROM = 2;

export const FAILURES = { no_path: "No path", gave_up: "Gave up" };

/** Why a run has no result, in a few words. It is empty while the result is awaited. */
export const excuseOf = ({ misfit, crash }) => (misfit ? "Does not fit this maze" : crash ? "Stopped with an error" : "");

function complaintOf({ title, misfit, crash, fault }) {
  if (misfit) return `${title} does not fit: ${misfit}.`;
  return crash ? `${title} stopped: ${crash}` : fault ? `Wrong: ${fault}.` : "";
}

export class Pane {
  constructor(maze, geometry) {
    this.card = byId("pane").content.firstElementChild.cloneNode(true);
    for (const part of ["h2", "canvas", ".progress", ".outcome", ".misfit", ".readout"]) {
      this[part.replace(".", "")] = this.card.querySelector(part);
    }
    this.reset(maze, geometry);
  }

  reset(maze, geometry) {
    Object.assign(this, { maze, geometry });
    this.replay = new Replay(maze);
    this.load({ title: this.run?.title ?? "" });
  }

  load(run) {
    this.run = run;
    this.replay.load(run);
    this.outline = drawing.outlineOf(run.path ?? [], this.maze, this.geometry);
    this.h2.textContent = run.title;
    this.canvas.ariaLabel = `The maze, searched by ${run.title}. Arrow keys move from cell to cell.`;
    this.misfit.textContent = complaintOf(run);
    this.misfit.hidden = !this.misfit.textContent;
    this.misfit.classList.toggle("fault", Boolean(run.fault));
  }

  /** What the heading last said, for a picture. */
  get summary() {
    return [this.outcome, this.progress].map((part) => part.textContent).filter(Boolean).join(", ") || excuseOf(this.run);
  }

  get box() {
    return { width: this.canvas.clientWidth, height: this.canvas.clientHeight };
  }

  draw(box, { time, cursor, camera, shades, palette }) {
    const { canvas, maze, run, geometry } = this;
    const [width, height] = [box.width, box.height].map((side) => Math.round(side * devicePixelRatio));
    if (!width || !height) return;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const { scale, left, top } = camera.view(box);
    const [pen, pixel] = [canvas.getContext("2d"), 1 / scale];
    const seen = camera.seen(box);

    this.replay.show(time, shades, palette);
    pen.resetTransform();
    pen.clearRect(0, 0, width, height);
    pen.setTransform(...[scale, 0, 0, scale, left, top].map((part) => part * devicePixelRatio));
    geometry.paint(pen, this.replay);
    if (scale >= GRID_LINES_FROM) drawing.drawGridLines(pen, pixel, seen, geometry, palette);
    if (maze.thinWalls && scale >= THIN_WALLS_FROM) drawing.drawThinWalls(pen, pixel, seen, maze, palette);
    drawing.drawLinks(pen, pixel, maze, geometry, palette);
    if (time >= run.count) drawing.drawPath(pen, pixel, this.outline, palette);
    drawing.drawEnds(pen, pixel, maze, geometry, palette);
    if (cursor) drawing.drawCursor(pen, pixel, cursor, geometry, palette);
    this.#tellProgress(time);
    this.#tellOf(cursor);
  }

  #tellProgress(time) {
    const { count, status, cost, fault } = this.run;
    const isOver = time >= count;
    this.progress.textContent = status ? `${formatNumber(Math.min(time, count))} expanded` : "";
    const spent = cost !== null && `${status in FAILURES ? "nearest at " : ""}cost ${formatNumber(cost)}`;
    this.outcome.textContent = isOver ? [fault && "Wrong", FAILURES[status], spent].filter(Boolean).join("; ") : "";
    this.outcome.classList.toggle("failed", Boolean(fault) || status in FAILURES);
  }

  #tellOf(place) {
    const facts = place ? this.#factsOf(place) : [];
    if (String(facts) === this.told) return;
    this.told = String(facts);
    this.readout.replaceChildren(
      ...facts.flatMap(([name, value]) => [element("span", {}, name, " ", element("b", {}, value ?? "")), " "]),
    );
  }

  #factsOf(place) {
    const cell = this.maze.cellAt(place);
    const where = [`(${place.join(", ")})`];
    if (this.maze.costs[cell] === WALL) return [where, ["wall"]];
    if (!this.run.status) return [where];
    const { cost, estimate, time } = this.replay.about(cell);
    return [
      where,
      cost >= 0 && [this.run.method === "bidirectional" ? "from its end" : "from start", formatNumber(cost)],
      cost + estimate >= 0 && ["+ estimate", formatNumber(estimate)],
      cost + estimate >= 0 && ["=", formatNumber(cost + estimate)],
      time ? ["expanded at step", formatNumber(time)] : [this.#fateOf(place, cost !== undefined)],
      this.maze.costs[cell] !== 1 && ["ground", formatNumber(this.maze.costs[cell])],
    ].filter(Boolean);
  }

  /** What became of a cell that was not expanded. */
  #fateOf([row, col], isReached) {
    const { path, method } = this.run;
    const isOnPath = path.some((value, at) => at % 2 === 0 && value === row && path[at + 1] === col);
    if (isOnPath) return method === "jps" ? "on the path, jumped over" : "on the path";
    return isReached ? "never expanded" : method === "jps" ? "not a jump point" : "never reached";
  }
}
