// Turns the keys on a pane into moves of the cursor and the editor's tool.

const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

export function attachKeys(pane, viewer) {
  const { canvas } = pane;
  let line = null; // The stroke that the arrows draw for as long as Shift is held.

  function endLine() {
    line?.finish();
    line = null;
  }

  canvas.onfocus = () => (pane.readout.ariaLive = "polite");
  canvas.onblur = () => {
    pane.readout.ariaLive = "off";
    endLine();
  };
  canvas.addEventListener("pointerdown", endLine, { capture: true });
  canvas.onkeyup = (event) => event.key === "Shift" && endLine();
  canvas.onkeydown = (event) => {
    const step = ARROWS[event.key];
    if (!(event.shiftKey && (step || ["Control", "Meta", "Shift"].includes(event.key)))) endLine();
    if ((!step && event.key !== "Enter") || event.altKey) return;
    event.preventDefault();
    const { maze, editor } = viewer;
    const [from, length] = [viewer.cursor ?? maze.start, event.ctrlKey || event.metaKey ? 10 : 1];
    const place = from.map((at, axis) => Math.min(Math.max(at + length * (step?.[axis] ?? 0), 0), (axis ? maze.cols : maze.rows) - 1));
    if (!step) editor?.begin(place, -1)?.finish();
    else if (event.shiftKey) (line ??= editor?.begin(from, -1))?.extend(place);
    viewer.camera.reveal(pane.box, place);
    viewer.pointAt(place);
  };
}
