// The part of the maze that every pane shows. A `box` is a pane's width and height.

const MARGIN = 6;
const LARGEST_CELL = 90;
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

export class Camera {
  fit(maze) {
    Object.assign(this, { maze, zoom: 1, x: maze.cols / 2, y: maze.rows / 2 });
  }

  /** The scale in pixels per cell, and the position of the maze's top left corner. */
  view(box) {
    const fitted = Math.min((box.width - 2 * MARGIN) / this.maze.cols, (box.height - MARGIN) / this.maze.rows);
    const scale = clamp(fitted, 0.001, LARGEST_CELL) * this.zoom;
    return { scale, left: box.width / 2 - this.x * scale, top: box.height / 2 - this.y * scale };
  }

  placeAt(box, x, y) {
    const { scale, left, top } = this.view(box);
    return [Math.floor((y - top) / scale), Math.floor((x - left) / scale)];
  }

  /** Zoom about the fixed point (x, y). */
  zoomBy(box, factor, x = box.width / 2, y = box.height / 2) {
    const before = this.view(box).scale;
    this.zoom = clamp(this.zoom * factor, 1, (this.zoom * LARGEST_CELL) / before);
    const growth = this.view(box).scale / before - 1;
    this.panBy(box, (box.width / 2 - x) * growth, (box.height / 2 - y) * growth);
  }

  panBy(box, right, down) {
    const { scale } = this.view(box);
    const within = (centre, pixels, cells) => {
      const half = Math.min((pixels / 2 - MARGIN) / scale, cells / 2);
      return clamp(centre, half, cells - half);
    };
    this.x = within(this.x - right / scale, box.width, this.maze.cols);
    this.y = within(this.y - down / scale, box.height, this.maze.rows);
  }

  reveal(box, [row, col]) {
    const { scale, left, top } = this.view(box);
    const shift = (at, side) => clamp(at, scale, side - scale) - at;
    this.panBy(box, shift(left + (col + 0.5) * scale, box.width), shift(top + (row + 0.5) * scale, box.height));
  }
}
