// One algorithm's card: its heading, its picture, and a readout for the cell under the cursor.

import { byId, element, formatNumber } from "./dom.js";
import * as drawing from "./drawing.js";
import { WALL } from "./maze.js";
import { Replay } from "./replay.js";

const GRID_LINES_FROM = 9; // Pixels per cell.
const THIN_WALLS_FROM = 2;

export const FAILURES = { no_path: "No path", gave_up: "Gave up" };

export class Pane {
  constructor(maze) {
    this.card = byId("pane").content.firstElementChild.cloneNode(true);
    for (const part of ["h2", "canvas", ".progress", ".outcome", ".misfit", ".readout"]) {
      this[part.replace(".", "")] = this.card.querySelector(part);
    }
    this.reset(maze);
  }

  reset(maze) {
    this.maze = maze;
    this.replay = new Replay(maze);
    this.load({ title: this.run?.title ?? "" });
  }

  load(run) {
    this.run = run;
    this.replay.load(run);
    this.outline = drawing.outlineOf(run.path ?? [], this.maze.links.length > 0);
    this.h2.textContent = run.title;
    this.canvas.ariaLabel = `The maze, searched by ${run.title}. Arrow keys move from cell to cell.`;
    this.misfit.hidden = !run.misfit;
    this.misfit.textContent = run.misfit ? `${run.title} does not fit: ${run.misfit}.` : "";
  }

  get box() {
    return { width: this.canvas.clientWidth, height: this.canvas.clientHeight };
  }

  draw(box, { time, cursor, camera, shades, palette }) {
    const { canvas, maze, run } = this;
    const [width, height] = [box.width, box.height].map((side) => Math.round(side * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const { scale, left, top } = camera.view(box);
    const [pen, pixel] = [canvas.getContext("2d"), 1 / scale];
    const seen = {
      top: Math.max(Math.floor(-top / scale), 0),
      left: Math.max(Math.floor(-left / scale), 0),
      bottom: Math.min(Math.ceil((box.height - top) / scale), maze.rows),
      right: Math.min(Math.ceil((box.width - left) / scale), maze.cols),
    };

    this.replay.show(time, shades, palette);
    pen.resetTransform();
    pen.clearRect(0, 0, width, height);
    pen.setTransform(...[scale, 0, 0, scale, left, top].map((part) => part * devicePixelRatio));
    pen.imageSmoothingEnabled = scale * devicePixelRatio < 2;
    pen.imageSmoothingQuality = "high";
    pen.drawImage(this.replay.bitmap, 0, 0);
    if (scale >= GRID_LINES_FROM) drawing.drawGridLines(pen, pixel, seen, palette);
    if (maze.thinWalls && scale >= THIN_WALLS_FROM) drawing.drawThinWalls(pen, pixel, seen, maze, palette);
    drawing.drawLinks(pen, pixel, maze, palette);
    if (time >= run.count) drawing.drawPath(pen, pixel, this.outline, palette);
    drawing.drawEnds(pen, pixel, maze, palette);
    if (cursor) drawing.drawCursor(pen, pixel, cursor, palette);
    this.#tellProgress(time);
    this.#tellOf(cursor);
  }

  #tellProgress(time) {
    const { count, status, cost } = this.run;
    const isOver = time >= count;
    this.progress.textContent = status ? `${formatNumber(Math.min(time, count))} expanded` : "";
    const spent = cost !== null && `${status in FAILURES ? "nearest at " : ""}cost ${formatNumber(cost)}`;
    this.outcome.textContent = isOver ? [FAILURES[status], spent].filter(Boolean).join("; ") : "";
    this.outcome.classList.toggle("failed", status in FAILURES);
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
    const fate = cost === undefined ? "never reached" : "never expanded";
    return [
      where,
      cost !== undefined && ["from start", formatNumber(cost)],
      estimate !== undefined && ["+ estimate", formatNumber(estimate)],
      estimate !== undefined && ["=", formatNumber(cost + estimate)],
      time ? ["expanded at step", formatNumber(time)] : [fate],
      this.maze.costs[cell] !== 1 && ["ground", formatNumber(this.maze.costs[cell])],
    ].filter(Boolean);
  }
}
