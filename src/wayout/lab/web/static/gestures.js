// Turns the mouse and touch on a pane into moves of the camera, the cursor and the editor's tool.

import { endRadius } from "./drawing.js";

const FINGER_PIXELS = 16;
const SWIPE_PIXELS = 8;
const HOLD_MS = 280;

/** The midpoint of one or two pointers, and the distance between them. */
function spreadOf(pointers) {
  const [[x, y], [otherX, otherY] = [x, y]] = pointers.values();
  return { x: (x + otherX) / 2, y: (y + otherY) / 2, gap: Math.hypot(x - otherX, y - otherY) || 1 };
}

const canScroll = () => [document.documentElement, document.querySelector("main")].some((box) => box.scrollHeight > box.clientHeight + 1);

export function attachGestures(pane, viewer) {
  const { canvas } = pane;
  const { camera } = viewer;
  const pointers = new Map();
  let stroke = null;
  let touch = null; // A finger that may yet turn out to tap, to hold or to swipe.

  const pointOf = (event) => [event.offsetX, event.offsetY];
  const placeOf = (event) => camera.placeAt(pane.box, ...pointOf(event));

  /** The index of the start or exit marker under a pointer, or -1. A marker may cover many cells. */
  function endUnder(event) {
    const { scale } = camera.view(pane.box);
    const reach = Math.max(endRadius(1 / scale) * scale, event.pointerType === "touch" ? FINGER_PIXELS : scale / 2);
    const isNear = (end) => camera.pointOf(pane.box, end).every((at, axis) => Math.abs(at - pointOf(event)[axis]) <= reach);
    return viewer.maze.ends.findIndex(isNear);
  }

  function forgetTouch() {
    clearTimeout(touch?.timer);
    touch = null;
  }

  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, pointOf(event));
    stroke?.cancel(); // A second finger makes it a pinch.
    stroke = null;
    forgetTouch();
    const [place, end] = [placeOf(event), endUnder(event)];
    const begin = () => {
      forgetTouch();
      stroke = viewer.editor?.begin(place, end);
    };
    if (pointers.size === 1 && event.button === 0 && !event.shiftKey) {
      const maySwipe = event.pointerType === "touch" && end < 0 && canScroll();
      if (maySwipe) touch = { begin, from: pointOf(event), timer: setTimeout(begin, HOLD_MS) };
      else begin();
    }
    viewer.pointAt(place);
  };

  canvas.onpointermove = (event) => {
    if (touch && Math.hypot(...pointOf(event).map((at, axis) => at - touch.from[axis])) > SWIPE_PIXELS) forgetTouch();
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
    if (event.type === "pointerup") touch?.begin();
    forgetTouch();
    if (event.type === "pointerup") stroke?.finish();
    else stroke?.cancel(); // The browser has taken the touch, to scroll the page.
    stroke = null;
  };
  canvas.onpointerleave = (event) => event.pointerType !== "touch" && viewer.pointAt(null);
  canvas.oncontextmenu = (event) => event.preventDefault();
  const keepFromScrolling = (event) => (stroke || pointers.size > 1) && event.cancelable && event.preventDefault();
  canvas.addEventListener("touchmove", keepFromScrolling, { passive: false });

  canvas.addEventListener("wheel", (event) => {
    if (canScroll() && !event.ctrlKey) return;
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
    camera.zoomBy(pane.box, Math.exp(-Math.max(-150, Math.min(pixels, 150)) / 300), ...pointOf(event));
    viewer.pointAt(placeOf(event));
  }, { passive: false });
}
