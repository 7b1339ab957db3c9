// Draws a snapshot of the panes and their headings on one canvas.

import { element } from "./dom.js";

const [GAP, HEADING] = [12, 30];

export function pictureOf(panes, scene) {
  const { box } = panes[0];
  const tops = new Set(panes.map((pane) => pane.card.offsetTop));
  const across = Math.ceil(panes.length / tops.size);
  const [width, height] = [box.width + GAP, box.height + HEADING + GAP];
  const canvas = element("canvas", {
    width: (across * width + GAP) * devicePixelRatio,
    height: (tops.size * height + GAP) * devicePixelRatio,
  });
  const pen = canvas.getContext("2d");
  pen.fillStyle = scene.palette.card;
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.scale(devicePixelRatio, devicePixelRatio);
  Object.assign(pen, { fillStyle: scene.palette.ink, font: "600 14px system-ui, sans-serif", textAlign: "center" });
  panes.forEach((pane, place) => {
    const [x, y] = [GAP + (place % across) * width, GAP + Math.floor(place / across) * height];
    pane.draw(box, { ...scene, cursor: null });
    const facts = [pane.outcome, pane.progress].map((part) => part.textContent).filter(Boolean);
    pen.fillText(`${pane.run.title}: ${facts.join(", ") || "does not fit"}`, x + box.width / 2, y + 18, box.width);
    pen.drawImage(pane.canvas, x, y + HEADING, box.width, box.height);
  });
  return canvas;
}
