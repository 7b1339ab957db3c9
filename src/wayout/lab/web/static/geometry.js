// Where a maze's cells are. One unit is the distance between the centres of neighbours.

const PITCH = Math.sqrt(3) / 2; // The distance between two rows of hexagons.
const CORNER = 1 / Math.sqrt(3); // The distance from a hexagon's centre to a corner.

export const geometryOf = (maze) => (maze.hex ? new Hexagons(maze) : new Squares(maze));

class Squares {
  constructor({ rows, cols }) {
    Object.assign(this, { rows, cols, width: cols, height: rows });
  }

  /** The [x, y] of a cell's centre. */
  centreOf([row, col]) {
    return [col + 0.5, row + 0.5];
  }

  placeAt(x, y) {
    return [Math.floor(y), Math.floor(x)];
  }

  /** The corners of a cell that is `size` times its true size. */
  cornersOf(place, size = 1) {
    const [x, y] = this.centreOf(place);
    return [[-1, -1], [1, -1], [1, 1], [-1, 1]].map(([right, down]) => [x + (right * size) / 2, y + (down * size) / 2]);
  }

  /** Draw a replay's cells, with a pen that is set to the camera's view. */
  paint(pen, replay) {
    pen.imageSmoothingEnabled = pen.getTransform().a < 2;
    pen.imageSmoothingQuality = "high";
    pen.drawImage(replay.bitmap, 0, 0);
  }

  /** Add the lines between the cells of a rectangle to the pen's path. */
  traceLines(pen, { top, bottom, left, right }) {
    for (let row = top; row <= bottom; row++) pen.rect(left, row, right - left, 0);
    for (let col = left; col <= right; col++) pen.rect(col, top, 0, bottom - top);
  }
}

/** A "line" is a row in the layouts "odd-r" and "even-r", and a column in the other two. */
class Hexagons {
  #view = null;

  constructor({ rows, cols, hex }) {
    Object.assign(this, { rows, cols, isByRows: hex.endsWith("r"), shifted: hex.startsWith("odd") ? 1 : 0 });
    const [lines, length] = this.#ordered(rows, cols);
    [this.height, this.width] = this.#ordered((lines - 1) * PITCH + 2 * CORNER, length + 0.5);
  }

  #ordered(a, b) {
    return this.isByRows ? [a, b] : [b, a];
  }

  #shiftOf(line) {
    return (line & 1) === this.shifted ? 0.5 : 0;
  }

  centreOf(place) {
    const [line, position] = this.#ordered(...place);
    return this.#ordered(position + 0.5 + this.#shiftOf(line), CORNER + line * PITCH);
  }

  /** The cell with the nearest centre, which is in one of the two lines beside the point. */
  placeAt(x, y) {
    const along = this.isByRows ? x : y;
    const across = (this.isByRows ? y : x) - CORNER;
    let line = Math.floor(across / PITCH);
    const gapTo = (to) => (((((along - this.#shiftOf(to)) % 1) + 1) % 1) - 0.5) ** 2 + (across - to * PITCH) ** 2;
    if (gapTo(line + 1) < gapTo(line)) line += 1;
    return this.#ordered(line, Math.floor(along - this.#shiftOf(line)));
  }

  cornersOf(place, size = 1) {
    const [x, y] = this.centreOf(place);
    return Array.from({ length: 6 }, (_, corner) => {
      const angle = (Math.PI / 3) * (corner + (this.isByRows ? 0.5 : 0));
      return [x + size * CORNER * Math.cos(angle), y + size * CORNER * Math.sin(angle)];
    });
  }

  /** Each pixel copies its cell's colour. Which cell that is changes only when the camera moves. */
  paint(pen, replay) {
    const { width, height } = pen.canvas;
    const { a: scale, e: left, f: top } = pen.getTransform();
    const key = String([width, height, scale, left, top]);
    if (this.#view?.key !== key) {
      const cells = new Int32Array(width * height);
      for (let pixel = 0; pixel < cells.length; pixel++) {
        const [row, col] = this.placeAt(((pixel % width) + 0.5 - left) / scale, (Math.floor(pixel / width) + 0.5 - top) / scale);
        cells[pixel] = row >= 0 && row < this.rows && col >= 0 && col < this.cols ? row * this.cols + col : -1;
      }
      this.#view = { key, cells, image: new ImageData(width, height) };
    }
    const { cells, image } = this.#view;
    const pixels = new Uint32Array(image.data.buffer);
    for (let pixel = 0; pixel < cells.length; pixel++) pixels[pixel] = cells[pixel] < 0 ? 0 : replay.pixels[cells[pixel]];
    pen.putImageData(image, 0, 0);
  }

  traceLines(pen, { top, bottom, left, right }) {
    for (let row = top; row < bottom; row++) {
      for (let col = left; col < right; col++) {
        const corners = this.cornersOf([row, col]);
        pen.moveTo(...corners[0]);
        for (const corner of corners.slice(1, 4)) pen.lineTo(...corner);
      }
    }
  }
}
