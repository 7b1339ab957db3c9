// Painting and dragging. Each finished stroke is a command in a history, so that it can be undone.

import { bindKeys, byId } from "./dom.js";
import { WALL, isSamePlace } from "./maze.js";

const COSTS = { wall: WALL, sand: 2, swamp: 3, floor: 1 }; // Multiples of the floor's cost.
const END_OF = { start: 0, exit: 1 };
const LONGEST_HISTORY = 200;

/** Rasterise a line into adjacent cells, so that a fast stroke leaves no gap. */
function* lineBetween([row, col], [toRow, toCol]) {
  const [rows, cols] = [Math.abs(toRow - row), Math.abs(toCol - col)];
  for (let down = 0, across = 0; down < rows || across < cols; ) {
    if ((2 * down + 1) * cols < (2 * across + 1) * rows) down += 1;
    else across += 1;
    yield [row + down * Math.sign(toRow - row), col + across * Math.sign(toCol - col)];
  }
}

class Painting {
  #others = new Map(); // For each changed cell, the cost that the next undo or redo restores.

  /** With `only`, it paints over no other cost. */
  constructor(maze, cost, width, only) {
    Object.assign(this, { maze, cost, only, reach: width >> 1, spared: new Set(maze.ends.map((end) => maze.cellAt(end))) });
  }

  get isEmpty() {
    return !this.#others.size;
  }

  /** Returns whether anything changed. */
  extend(place) {
    const changed = this.#others.size;
    for (const centre of this.last ? lineBetween(this.last, place) : [place]) this.#dab(centre);
    this.last = place;
    return this.#others.size > changed;
  }

  #dab([row, col]) {
    const { maze, reach } = this;
    for (let down = -reach; down <= reach; down++) {
      for (let across = -reach; across <= reach; across++) {
        const place = [row + down, col + across];
        const cell = maze.cellAt(place);
        const isUnder = Math.hypot(down, across) < reach + 0.5 && maze.contains(place);
        if (!isUnder || this.spared.has(cell) || maze.costs[cell] === this.cost) continue;
        if (this.only !== undefined && maze.costs[cell] !== this.only) continue;
        this.#others.set(cell, maze.costs[cell]);
        maze.costs[cell] = this.cost;
      }
    }
  }

  toggle() {
    for (const [cell, cost] of this.#others) {
      this.#others.set(cell, this.maze.costs[cell]);
      this.maze.costs[cell] = cost;
    }
  }
}

class Dragging {
  constructor(maze, end) {
    Object.assign(this, { maze, end, others: maze.ends });
  }

  get isEmpty() {
    return isSamePlace(this.others[this.end], this.maze.ends[this.end]);
  }

  extend(place) {
    if (!this.maze.isOpen(place) || this.maze.endAt(place) >= 0) return false;
    this.maze.ends = this.maze.ends.with(this.end, place);
    return true;
  }

  toggle() {
    [this.maze.ends, this.others] = [this.others, this.maze.ends];
  }
}

/** A command's `toggle` undoes it if it is done, and does it again if it is undone. */
export class Editor {
  #done = [];
  #undone = [];
  #isInStroke = false;

  /** `onChange` follows each change to the maze, and `onFinish` each whole command, undo or redo. */
  constructor(viewer, { onChange, onFinish }) {
    Object.assign(this, { viewer, onChange, onFinish });
    const undo = (byId("undo").onclick = () => this.#replay(this.#done, this.#undone));
    const redo = (byId("redo").onclick = () => this.#replay(this.#undone, this.#done));
    bindKeys({ "ctrl+z": undo, "ctrl+y": redo, "ctrl+shift+z": redo });
    document.getElementsByName("tool").forEach((tool, place) => bindKeys({ [place + 1]: () => tool.click() }));
  }

  get commands() {
    return [...this.#done, ...this.#undone];
  }

  get #tool() {
    return document.querySelector("[name=tool]:checked").value;
  }

  get isDrawing() {
    return this.#tool !== "pan";
  }

  /** Begin dragging endpoint `end`, or painting. A click on the tool's own terrain erases that. */
  begin(place, end) {
    const { maze } = this.viewer;
    const [tool, width] = [this.#tool, byId("brush").value];
    if (!this.isDrawing || this.#isInStroke || (end < 0 && !maze.contains(place))) return null;
    const [paint, isPainting] = [COSTS[tool] * maze.floorCost, end < 0 && tool in COSTS];
    let command = isPainting ? new Painting(maze, paint, width) : new Dragging(maze, end < 0 ? END_OF[tool] : end);
    let mayBeErasing = isPainting && maze.costs[maze.cellAt(place)] === paint;
    const apply = (to) => command.extend(to) && this.#changed();
    this.#isInStroke = true;
    if (end < 0 && !mayBeErasing) apply(place);
    return {
      extend: (to) => {
        if (mayBeErasing && isSamePlace(to, place)) return;
        if (mayBeErasing) apply(place);
        mayBeErasing = false;
        apply(to);
      },
      finish: () => {
        if (mayBeErasing) {
          command = new Painting(maze, maze.floorCost, width, paint);
          apply(place);
        }
        this.#isInStroke = false;
        if (!command.isEmpty) this.record(command);
      },
      cancel: () => {
        this.#isInStroke = false;
        command.toggle();
        this.#changed();
      },
    };
  }

  /** Add an already executed command to the history. */
  record(command) {
    command.maze?.noteEdit();
    // A replaced maze with unsaved edits is never forgotten, however long ago that was.
    const isKept = ({ other }, at, all) => other?.hasUnsavedEdits || at >= all.length - LONGEST_HISTORY;
    this.#done = [...this.#done, command].filter(isKept);
    this.#undone = [];
    this.#finished();
  }

  #replay(from, to) {
    if (!from.length || this.#isInStroke) return;
    to.push(from.pop());
    to.at(-1).toggle();
    to.at(-1).maze?.noteEdit();
    this.#finished();
    this.#changed();
  }

  #finished() {
    this.onFinish();
    byId("undo").disabled = !this.#done.length;
    byId("redo").disabled = !this.#undone.length;
  }

  #changed() {
    this.viewer.groundChanged();
    this.onChange();
  }
}
