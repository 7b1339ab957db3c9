// Overlays on a pane's bitmap. Coordinates are in cells, and `pixel` is a pixel's size in cells.

const [UP, DOWN, LEFT, RIGHT] = [1, 2, 4, 8];

export function drawGridLines(pen, pixel, { top, bottom, left, right }, palette) {
  pen.beginPath();
  for (let row = top; row <= bottom; row++) line(pen, left, row, right, row);
  for (let col = left; col <= right; col++) line(pen, col, top, col, bottom);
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

export function drawLinks(pen, pixel, maze, palette) {
  pen.beginPath();
  for (const [[row, col], [toRow, toCol]] of maze.links) line(pen, col + 0.5, row + 0.5, toCol + 0.5, toRow + 0.5);
  pen.setLineDash([4 * pixel, 5 * pixel]);
  stroke(pen, palette.link, 2 * pixel);
  pen.setLineDash([]);
  pen.beginPath();
  for (const [, [row, col]] of maze.links) line(pen, col + 0.5, row + 0.5, col + 0.501, row + 0.5);
  stroke(pen, palette.link, Math.max(0.6, 7 * pixel));
}

/** A polyline through the path's turning points, split wherever the path takes a link. */
export function outlineOf(path, hasLinks) {
  const outline = new Path2D();
  for (let at = 0; at < path.length; at += 2) {
    const [down, across] = [path[at] - path[at - 2], path[at + 1] - path[at - 1]];
    const isBreak = at === 0 || (hasLinks && Math.max(Math.abs(down), Math.abs(across)) > 1);
    if (isBreak) outline.moveTo(path[at + 1] + 0.5, path[at] + 0.5);
    else if (down !== path[at + 2] - path[at] || across !== path[at + 3] - path[at + 1]) {
      outline.lineTo(path[at + 1] + 0.5, path[at] + 0.5);
    }
  }
  return outline;
}

export function drawPath(pen, pixel, outline, palette) {
  const width = Math.max(0.3, 2 * pixel);
  stroke(pen, palette.floor, width + 1.5 * pixel, outline);
  stroke(pen, palette.path, width, outline);
}

export const endRadius = (pixel) => Math.max(0.45, 6 * pixel);

export function drawEnds(pen, pixel, maze, palette) {
  const radius = endRadius(pixel);
  const mark = ([row, col], colour, rounding) => {
    pen.beginPath();
    pen.roundRect(col + 0.5 - radius, row + 0.5 - radius, 2 * radius, 2 * radius, rounding * radius);
    pen.fillStyle = colour;
    pen.fill();
    stroke(pen, palette.floor, 1.5 * pixel);
  };
  for (const goal of maze.goals) mark(goal, palette.exit, 0.3);
  mark(maze.start, palette.start, 1);
}

export function drawCursor(pen, pixel, [row, col], palette) {
  const half = Math.max(0.5, 4 * pixel);
  pen.beginPath();
  pen.rect(col + 0.5 - half, row + 0.5 - half, 2 * half, 2 * half);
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
