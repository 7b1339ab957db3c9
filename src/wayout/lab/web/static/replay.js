// One recorded search at one moment, as a bitmap with a pixel for each cell.

import { element } from "./dom.js";

const [UNSEEN, FRONTIER, EXPLORED] = [0, 1, 2];
const NO_EVENTS = { cells: new Int32Array(), times: new Int32Array() };

export class Replay {
  constructor(maze) {
    this.bitmap = element("canvas", { width: maze.cols, height: maze.rows });
    this.image = new ImageData(maze.cols, maze.rows);
    this.pixels = new Uint32Array(this.image.data.buffer);
    this.layers = new Uint8Array(this.pixels.length);
    this.load({});
  }

  load(run) {
    this.reached = run.reached ?? NO_EVENTS;
    this.expanded = run.expanded ?? NO_EVENTS;
    this.reachedSoFar = this.expandedSoFar = 0;
    this.layers.fill(UNSEEN);
    this.shades = null;
  }

  /** Show the state after `time` expansions, repainting only the cells that changed. */
  show(time, shades, palette) {
    const { reached, expanded, layers, pixels } = this;
    const colours = palette.layers;
    let isChanged = shades !== this.shades || palette !== this.palette;
    if (isChanged) {
      for (let cell = 0; cell < pixels.length; cell++) pixels[cell] = colours[(layers[cell] << 8) | shades[cell]];
      Object.assign(this, { shades, palette });
    }
    const mark = (cell, layer) => {
      layers[cell] = layer;
      pixels[cell] = colours[(layer << 8) | shades[cell]];
      isChanged = true;
    };
    let { reachedSoFar, expandedSoFar } = this;
    while (reached.times[reachedSoFar] <= time) mark(reached.cells[reachedSoFar++], FRONTIER);
    while (expanded.times[expandedSoFar] <= time) mark(expanded.cells[expandedSoFar++], EXPLORED);
    while (expanded.times[expandedSoFar - 1] > time) mark(expanded.cells[--expandedSoFar], FRONTIER);
    while (reached.times[reachedSoFar - 1] > time) mark(reached.cells[--reachedSoFar], UNSEEN);
    Object.assign(this, { reachedSoFar, expandedSoFar });
    if (isChanged) this.bitmap.getContext("2d").putImageData(this.image, 0, 0);
  }

  /** The values that the whole search recorded for a cell. Missing ones are undefined. */
  about(cell) {
    if (cell !== this.asked?.cell || this.reached !== this.asked.of) {
      const [reached, expanded] = [this.reached.cells.indexOf(cell), this.expanded.cells.indexOf(cell)];
      this.asked = {
        cell,
        of: this.reached,
        estimate: this.reached.estimates?.[reached],
        cost: this.reached.costs?.[reached],
        time: this.expanded.times[expanded],
      };
    }
    return this.asked;
  }
}
