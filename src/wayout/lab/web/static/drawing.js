// Overlays on a pane's bitmap. Coordinates are in cells, and `pixel` is a pixel's size in cells.

const [UP, DOWN, LEFT, RIGHT] = [1, 2, 4, 8];

export function drawGridLines(pen, pixel, seen, geometry, palette) {
  pen.beginPath();
  geometry.traceLines(pen, seen);
  stroke(pen, `${palette.faint}22`, pixel);
}

export function drawThinWalls(pen, pixel, { top, bottom, left, right }, maze, palette) {
  pen.beginPath();
  for (let row = top; row < bottom; row++) {
    for (let col = left; col < right; col++) {
      const walls = maze.thinWalls[row * maze.cols + col];
      if (walls & UP) line(pen, col, row, col + 1, row);
      if (walls & LEFT) line(pen, col, row, col, row + 1);
      if (walls & DOWN && row === bottom - 1) line(pen, col, row + 1, col + 1, row + 1);
      if (walls & RIGHT && col === right - 1) line(pen, col + 1, row, col + 1, row + 1);
    }
  }
  stroke(pen, palette.wall, Math.max(0.12, pixel));
}

export function drawLinks(pen, pixel, { links }, geometry, palette) {
  const ends = links.map(([from, to]) => [geometry.centreOf(from), geometry.centreOf(to)]);
  pen.beginPath();
  for (const [from, to] of ends) line(pen, ...from, ...to);
  pen.setLineDash([4 * pixel, 5 * pixel]);
  stroke(pen, palette.link, 2 * pixel);
  pen.setLineDash([]);
  pen.beginPath();
  for (const [, [x, y]] of ends) line(pen, x, y, x + 0.001, y);
  stroke(pen, palette.link, Math.max(0.6, 7 * pixel));
}

/** A polyline through the path's turning points, split wherever the path takes a link. */
export function outlineOf(path, { links }, geometry) {
  const linked = new Set(links.map(([from, to]) => `${from},${to}`));
  const centreAt = (at) => geometry.centreOf([path[at], path[at + 1]]);
  const outline = new Path2D();
  for (let at = 0; at < path.length; at += 2) {
    const [before, here, after] = [centreAt(at - 2), centreAt(at), centreAt(at + 2)];
    const isStraight = here.every((value, axis) => Math.abs(2 * value - before[axis] - after[axis]) < 1e-6);
    if (at === 0 || (linked.size && linked.has(String(path.slice(at - 2, at + 2))))) outline.moveTo(...here);
    else if (!isStraight || linked.size) outline.lineTo(...here);
  }
  return outline;
}

export function drawPath(pen, pixel, outline, palette) {
  const width = Math.max(0.3, 2 * pixel);
  stroke(pen, palette.floor, width + 1.5 * pixel, outline);
  stroke(pen, palette.path, width, outline);
}

export const endRadius = (pixel) => Math.max(0.45, 6 * pixel);

export function drawEnds(pen, pixel, maze, geometry, palette) {
  const radius = endRadius(pixel);
  const mark = (place, colour, rounding) => {
    const [x, y] = geometry.centreOf(place);
    pen.beginPath();
    pen.roundRect(x - radius, y - radius, 2 * radius, 2 * radius, rounding * radius);
    pen.fillStyle = colour;
    pen.fill();
    stroke(pen, palette.floor, 1.5 * pixel);
  };
  for (const goal of maze.goals) mark(goal, palette.exit, 0.3);
  mark(maze.start, palette.start, 1);
}

export function drawCursor(pen, pixel, place, geometry, palette) {
  pen.beginPath();
  for (const corner of geometry.cornersOf(place, Math.max(1, 8 * pixel))) pen.lineTo(...corner);
  pen.closePath();
  stroke(pen, palette.floor, 4 * pixel);
  stroke(pen, palette.ink, 2 * pixel);
}

function line(pen, x, y, toX, toY) {
  pen.moveTo(x, y);
  pen.lineTo(toX, toY);
}

function stroke(pen, strokeStyle, lineWidth, ...shape) {
  Object.assign(pen, { strokeStyle, lineWidth, lineCap: "round", lineJoin: "round" }).stroke(...shape);
}
