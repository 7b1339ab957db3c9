// Draws a snapshot of the panes and their headings on one canvas.

import { element } from "./dom.js";

const [GAP, LINE] = [16, 18];
const HEADING = 2 * LINE + 6;

export function pictureOf(panes, scene, caption) {
  const { box } = panes[0];
  const tops = new Set(panes.map((pane) => pane.card.offsetTop));
  const across = Math.ceil(panes.length / tops.size);
  const [width, height] = [box.width + GAP, box.height + HEADING + GAP];
  const canvas = element("canvas", {
    width: (across * width + GAP) * devicePixelRatio,
    height: (tops.size * height + 2 * GAP + LINE) * devicePixelRatio,
  });
  const pen = canvas.getContext("2d");
  pen.fillStyle = scene.palette.card;
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.scale(devicePixelRatio, devicePixelRatio);
  const write = (text, weight, x, y, room) => {
    Object.assign(pen, { fillStyle: scene.palette.ink, font: `${weight} 13px system-ui, sans-serif`, textAlign: "center" });
    pen.fillText(text, x + room / 2, y + LINE - 4, room);
  };
  panes.forEach((pane, place) => {
    const [x, y] = [GAP + (place % across) * width, GAP + Math.floor(place / across) * height];
    pane.draw(box, { ...scene, cursor: null });
    write(pane.run.title, 700, x, y, box.width);
    write(pane.summary, 400, x, y + LINE, box.width);
    pen.drawImage(pane.canvas, x, y + HEADING, box.width, box.height);
  });
  write(caption, 400, GAP, GAP + tops.size * height, across * width - GAP);
  return canvas;
}
