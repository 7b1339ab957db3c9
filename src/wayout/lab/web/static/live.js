// The lab as `wayout serve` runs it: after each change, the server searches again.

import { ask, oneAtATime } from "./api.js";
import { byId, download, notify } from "./dom.js";
import { Editor } from "./editor.js";
import { Maze } from "./maze.js";
import { acceptFiles } from "./opening.js";
import { Viewer } from "./viewer.js";

const TITLES = { bfs: "BFS", dfs: "DFS", dijkstra: "Dijkstra", astar: "A*", jps: "JPS", theta: "Theta*" };

const viewer = new Viewer();
let algorithms = ["bfs", "dfs", "dijkstra", "astar"];
let hasUnsavedEdits = false;

const complain = (error) => notify(error.message, true);
const question = () => ({ maze: viewer.maze.described(), algorithms, heuristic: byId("heuristic").value || null });
const clearRuns = () => viewer.showRuns(algorithms.map((name) => ({ title: TITLES[name] })));

const race = oneAtATime(async () => {
  const [maze, asked] = [viewer.maze, algorithms];
  try {
    const { runs } = await ask("race", question());
    if (maze === viewer.maze && asked === algorithms) viewer.showRuns(runs);
  } catch (error) {
    clearRuns();
    complain(error);
  }
});

function showRules() {
  const { moves, corners } = viewer.maze;
  byId("moves").value = moves;
  Object.assign(byId("corners"), { value: corners, disabled: moves === 4 });
  byId("unsafe").hidden = !(moves === 8 && byId("heuristic").value === "manhattan");
}

/** Replace the maze, as a command that can be undone. */
function replaceMaze({ maze, notes }, rules = {}) {
  let other = new Maze({ ...maze, ...rules });
  const toggle = () => {
    const shown = viewer.maze;
    viewer.showMaze(other);
    other = shown;
    notify("");
    showRules();
    clearRuns();
  };
  toggle();
  if (other) viewer.editor.record({ toggle });
  if (notes.length) notify(notes.join(" "));
  race();
}

for (const id of ["moves", "corners", "heuristic"]) {
  byId(id).onchange = () => {
    Object.assign(viewer.maze, { moves: Number(byId("moves").value), corners: byId("corners").value });
    showRules();
    race();
  };
}

byId("generate").onsubmit = (event) => {
  event.preventDefault();
  const { kind, rows, cols, seed } = Object.fromEntries(new FormData(event.target));
  const wish = { kind, rows: Number(rows), cols: Number(cols), seed: Number(seed || Math.floor(Math.random() * 1e4)) };
  const { moves, corners } = viewer.maze;
  ask("generate", wish).then((reply) => replaceMaze(reply, { moves, corners }), complain);
};

for (const button of document.querySelectorAll("[data-save]")) {
  const { save: format, suffix } = button.dataset;
  button.onclick = () =>
    ask("save", { ...question(), format }).then(({ file, notes }) => {
      download(new Blob([file]), viewer.maze.name, suffix);
      notify(notes.join(" "));
      if (format !== "html") hasUnsavedEdits = false;
    }, complain);
}

viewer.editor = new Editor(viewer, () => {
  hasUnsavedEdits = true;
  race();
});
addEventListener("beforeunload", (event) => hasUnsavedEdits && event.preventDefault());
acceptFiles(replaceMaze);
ask("opening").then((reply) => {
  replaceMaze(reply);
  viewer.offer(TITLES, algorithms, (chosen) => {
    if (chosen === algorithms) return;
    algorithms = chosen;
    race();
  });
}, complain);
