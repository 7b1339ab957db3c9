// The page's model of a maze. A `place` is [row, col], and a `cell` is a row-major index.

export const WALL = Infinity;
const BYTE_WALL = 255;

export const isSamePlace = (a, b) => a?.[0] === b?.[0] && a?.[1] === b?.[1];

export class Maze {
  edits = 0;
  hasUnsavedEdits = false;

  constructor(described) {
    Object.assign(this, described);
    this.costs = Float64Array.from(described.costs);
    if (described.costs instanceof Uint8Array) {
      this.costs = this.costs.map((cost) => (cost === BYTE_WALL ? WALL : cost));
    }
    // Brush costs and shading are based on the maze's original costs, so edits do not shift them.
    let [least, most] = [Infinity, 0];
    for (const cost of this.costs) {
      if (cost < least) least = cost;
      if (cost > most && cost !== WALL) most = cost;
    }
    this.floorCost ??= (least >= 1 && most <= 3) || least === 0 ? 1 : least;
    const isFinelyGraded = this.floorCost !== 1 && most > least;
    this.shadeRange ??= isFinelyGraded ? [least, most] : [Math.min(least, this.floorCost), Math.max(most, 3 * this.floorCost)];
  }

  noteEdit() {
    this.edits += 1;
    this.hasUnsavedEdits = true;
  }

  cellAt([row, col]) {
    return row * this.cols + col;
  }

  contains([row, col]) {
    return row >= 0 && row < this.rows && col >= 0 && col < this.cols;
  }

  isOpen(place) {
    return this.contains(place) && this.costs[this.cellAt(place)] !== WALL;
  }

  /** The start and then the exits. */
  get ends() {
    return [this.start, ...this.goals];
  }

  set ends([start, ...goals]) {
    Object.assign(this, { start, goals });
  }

  /** Which of `ends` is at a place, or -1. */
  endAt(place) {
    return this.ends.findIndex((end) => isSamePlace(end, place));
  }

  /** The maze for a request, with its costs as bytes if they fit. */
  described() {
    const bytes = new Uint8Array(this.costs.length);
    for (let cell = 0; cell < bytes.length; cell++) {
      const cost = this.costs[cell];
      bytes[cell] = Math.min(cost, BYTE_WALL);
      if (cost !== WALL && (cost !== bytes[cell] || cost === BYTE_WALL)) return { ...this };
    }
    return { ...this, costs: bytes };
  }
}
