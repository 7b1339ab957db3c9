// Panes, timeline and table over one maze. The live lab and an exported page both use it.

import { Camera } from "./camera.js";
import { bindKeys, byId, download, element } from "./dom.js";
import { geometryOf } from "./geometry.js";
import { attachGestures } from "./gestures.js";
import { attachKeys } from "./keys.js";
import { followTheme, shadesOf } from "./palette.js";
import { Pane } from "./pane.js";
import { pictureOf } from "./picture.js";
import { describeRules } from "./rules.js";
import { showTable } from "./table.js";
import { Timeline } from "./timeline.js";

const MOST_PANES = 4;
const ZOOM_STEP = 1.6;
const PANE_TRIM = 60; // The height of a pane's heading and readout.

export class Viewer {
  camera = new Camera();
  timeline = new Timeline(() => this.redraw());
  panes = [];
  cursor = null;
  editor = null;
  #isDue = false;

  constructor() {
    followTheme((palette) => {
      this.palette = palette;
      this.redraw();
    });
    new ResizeObserver(() => this.redraw()).observe(byId("panes"));
    const zoom = (factor) => () => {
      this.camera.zoomBy(this.panes[0].box, factor);
      this.redraw();
    };
    const zooms = { "zoom-in": zoom(ZOOM_STEP), "zoom-out": zoom(1 / ZOOM_STEP), "zoom-fit": zoom(0) };
    for (const [id, action] of Object.entries(zooms)) byId(id).onclick = action;
    const help = (byId("help").onclick = () => byId("keys").showModal());
    const menu = byId("save-menu");
    bindKeys({ "+": zoom(ZOOM_STEP), "=": zoom(ZOOM_STEP), "-": zoom(1 / ZOOM_STEP), 0: zoom(0), "?": help });
    bindKeys({ escape: () => (menu.open = false) });
    addEventListener("click", ({ target }) => !target.closest("summary") && (menu.open = false));
    byId("picture").onclick = () => {
      const caption = `${this.maze.name}: ${byId("rules").textContent}`;
      pictureOf(this.panes, this.#scene(), caption).toBlob((blob) => download(blob, this.maze.name, "png"));
    };
  }

  showMaze(maze) {
    Object.assign(this, { maze, geometry: geometryOf(maze), cursor: null, isNewMaze: true });
    byId("name").textContent = maze.name;
    byId("size").textContent = `${maze.rows} \u00d7 ${maze.cols}`;
    byId("panes").style.setProperty("--shape", Math.min(Math.max(this.geometry.width / this.geometry.height, 0.7), 3));
    byId("link-key").hidden = !maze.links.length;
    this.camera.fit(this.geometry);
    for (const pane of this.panes) pane.reset(maze, this.geometry);
    this.groundChanged();
  }

  showRules(heuristic) {
    byId("rules").textContent = describeRules(this.maze, heuristic);
  }

  groundChanged() {
    this.shades = null;
    this.redraw();
  }

  /** A run that has only a title is still pending. */
  showRuns(runs) {
    while (this.panes.length > runs.length) this.panes.pop().card.remove();
    while (this.panes.length < runs.length) {
      const pane = new Pane(this.maze, this.geometry);
      attachGestures(pane, this);
      attachKeys(pane, this);
      byId("panes").append(pane.card);
      this.panes.push(pane);
    }
    runs.forEach((run, place) => this.panes[place].load(run));
    showTable(runs);
    this.timeline.resize(Math.max(...runs.map((run) => run.count ?? 0)), this.isNewMaze);
    this.isNewMaze = false;
  }

  /** Let the user choose among `titles`, by name. A fifth choice replaces the oldest. */
  offer(titles, chosen, onChoice) {
    const boxes = Object.keys(titles).map((name) => element("input", { type: "checkbox", value: name }));
    const show = () => boxes.forEach((box) => (box.checked = chosen.includes(box.value)));
    byId("algorithms").replaceChildren(...boxes.map((box) => element("label", {}, box, titles[box.value])));
    byId("algorithms").onchange = ({ target: { value, checked } }) => {
      if (checked) chosen = [...chosen, value].slice(-MOST_PANES);
      else if (chosen.length > 1) chosen = chosen.filter((name) => name !== value);
      show();
      onChoice(Object.keys(titles).filter((name) => chosen.includes(name)));
    };
    show();
    onChoice([...chosen]);
  }

  pointAt(place) {
    this.cursor = place && this.maze.contains(place) ? place : null;
    this.redraw();
  }

  redraw() {
    if (this.#isDue) return;
    this.#isDue = true;
    requestAnimationFrame(() => {
      this.#isDue = false;
      if (!this.panes.length) return;
      this.#arrange();
      byId("panes").classList.toggle("fitted", this.camera.zoom === 1);
      const [box, scene] = [this.panes[0].box, this.#scene()];
      for (const pane of this.panes) pane.draw(box, scene);
    });
  }

  #scene() {
    this.shades ??= shadesOf(this.maze);
    const { cursor, camera, shades, palette } = this;
    return { time: this.timeline.time, cursor, camera, shades, palette };
  }

  /** Put the panes in one row if that shows the maze larger than two rows would. */
  #arrange() {
    const { clientWidth: width, clientHeight: height, classList } = byId("panes");
    const scaleIn = (across, down) => Math.min(width / across / this.geometry.width, (height / down - PANE_TRIM) / this.geometry.height);
    const isWide = matchMedia("(min-width: 861px)").matches;
    classList.toggle("abreast", isWide && this.panes.length > 2 && scaleIn(this.panes.length, 1) > scaleIn(2, 2));
  }
}
