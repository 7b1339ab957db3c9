// The part of the maze that every pane shows. A `box` is a pane's width and height.

const MARGIN = 6;
const LARGEST_CELL = 90;
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

export class Camera {
  fit(geometry) {
    Object.assign(this, { geometry, zoom: 1, x: geometry.width / 2, y: geometry.height / 2 });
  }

  /** The scale in pixels per cell, and the position of the maze's top left corner. */
  view(box) {
    const fitted = Math.min((box.width - 2 * MARGIN) / this.geometry.width, (box.height - MARGIN) / this.geometry.height);
    const scale = clamp(fitted, 0.001, LARGEST_CELL) * this.zoom;
    return { scale, left: box.width / 2 - this.x * scale, top: box.height / 2 - this.y * scale };
  }

  placeAt(box, x, y) {
    const { scale, left, top } = this.view(box);
    return this.geometry.placeAt((x - left) / scale, (y - top) / scale);
  }

  /** The pixel at a cell's centre. */
  pointOf(box, place) {
    const { scale, left, top } = this.view(box);
    const [x, y] = this.geometry.centreOf(place);
    return [left + x * scale, top + y * scale];
  }

  /** The rows and columns that may be in view. */
  seen(box) {
    const [[top, left], [bottom, right]] = [this.placeAt(box, 0, 0), this.placeAt(box, box.width, box.height)];
    const { rows, cols } = this.geometry;
    return { top: Math.max(top - 1, 0), left: Math.max(left - 1, 0), bottom: Math.min(bottom + 2, rows), right: Math.min(right + 2, cols) };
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
    this.x = within(this.x - right / scale, box.width, this.geometry.width);
    this.y = within(this.y - down / scale, box.height, this.geometry.height);
  }

  reveal(box, place) {
    const [{ scale }, [x, y]] = [this.view(box), this.pointOf(box, place)];
    const shift = (at, side) => clamp(at, scale, side - scale) - at;
    this.panBy(box, shift(x, box.width), shift(y, box.height));
  }
}
