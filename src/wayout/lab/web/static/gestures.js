// Turns the mouse, touch and keys on a pane into moves of the camera, the cursor and the editor's tool.

import { endRadius } from "./drawing.js";

const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const FINGER_PIXELS = 16;

/** The midpoint of one or two pointers, and the distance between them. */
function spreadOf(pointers) {
  const [[x, y], [otherX, otherY] = [x, y]] = pointers.values();
  return { x: (x + otherX) / 2, y: (y + otherY) / 2, gap: Math.hypot(x - otherX, y - otherY) || 1 };
}

export function attachGestures(pane, viewer) {
  const { canvas } = pane;
  const { camera } = viewer;
  const pointers = new Map();
  let stroke = null;

  const pointOf = (event) => [event.offsetX, event.offsetY];
  const placeOf = (event) => camera.placeAt(pane.box, ...pointOf(event));

  /** The index of the start or exit marker under a pointer, or -1. A marker may cover many cells. */
  function endUnder(event) {
    const { scale, left, top } = camera.view(pane.box);
    const reach = Math.max(endRadius(1 / scale) * scale, event.pointerType === "touch" ? FINGER_PIXELS : scale / 2);
    const isNear = (cell, origin, at) => Math.abs(origin + (cell + 0.5) * scale - at) <= reach;
    return viewer.maze.ends.findIndex(([row, col]) => isNear(row, top, event.offsetY) && isNear(col, left, event.offsetX));
  }

  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, pointOf(event));
    stroke?.cancel(); // A second finger makes it a pinch.
    const isDrawing = pointers.size === 1 && event.button === 0 && !event.shiftKey;
    stroke = isDrawing ? viewer.editor?.begin(placeOf(event), endUnder(event)) : null;
    viewer.pointAt(placeOf(event));
  };

  canvas.onpointermove = (event) => {
    if (!pointers.has(event.pointerId)) {
      canvas.style.cursor = viewer.editor?.isDrawing && endUnder(event) < 0 ? "crosshair" : "grab";
    } else if (stroke) {
      pointers.set(event.pointerId, pointOf(event));
      stroke.extend(placeOf(event));
    } else {
      const old = spreadOf(pointers);
      const now = spreadOf(pointers.set(event.pointerId, pointOf(event)));
      camera.zoomBy(pane.box, now.gap / old.gap, old.x, old.y);
      camera.panBy(pane.box, now.x - old.x, now.y - old.y);
    }
    viewer.pointAt(placeOf(event));
  };

  canvas.onpointerup = canvas.onpointercancel = (event) => {
    pointers.delete(event.pointerId);
    stroke?.finish();
    stroke = null;
  };
  canvas.onpointerleave = (event) => event.pointerType !== "touch" && viewer.pointAt(null);
  canvas.oncontextmenu = (event) => event.preventDefault();

  canvas.addEventListener("wheel", (event) => {
    const isPageScrolling = document.documentElement.scrollHeight > innerHeight;
    if (isPageScrolling && !event.ctrlKey) return;
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
    camera.zoomBy(pane.box, Math.exp(-Math.max(-150, Math.min(pixels, 150)) / 300), ...pointOf(event));
    viewer.pointAt(placeOf(event));
  }, { passive: false });

  canvas.onfocus = () => (pane.readout.ariaLive = "polite");
  canvas.onblur = () => (pane.readout.ariaLive = "off");
  canvas.onkeydown = (event) => {
    const step = ARROWS[event.key];
    if ((!step && event.key !== "Enter") || event.altKey || stroke) return;
    event.preventDefault();
    const { maze } = viewer;
    const length = event.ctrlKey || event.metaKey ? 10 : 1;
    const place = (viewer.cursor ?? maze.start).map((at, axis) =>
      Math.min(Math.max(at + length * (step?.[axis] ?? 0), 0), (axis ? maze.cols : maze.rows) - 1),
    );
    if (!step || event.shiftKey) {
      const line = viewer.editor?.begin(step ? (viewer.cursor ?? maze.start) : place, -1, !step);
      line?.extend(place);
      line?.finish();
    }
    camera.reveal(pane.box, place);
    viewer.pointAt(place);
  };
}
