// The lab as `wayout serve` runs it: after each change, the server searches again.

import { NoAnswer, ask, oneAtATime } from "./api.js";
import { byId, clearError, download, notify } from "./dom.js";
import { Editor } from "./editor.js";
import { Maze } from "./maze.js";
import { acceptFiles } from "./opening.js";
import { canHave, chosenHeuristic, chosenRules, rulesOf, showRules } from "./rules.js";
import { Storage, readControls, setControls } from "./storage.js";
import { Viewer } from "./viewer.js";

const RETRY_MS = 1000;
const MOST_EARLIER_MAZES = 5; // Of those that were replaced while they had unsaved edits.

const viewer = new Viewer();
const storage = new Storage();
let opening; // The server's first message: its maze, and the algorithms that it offers.
let algorithms = [];
let latestRequest = 0; // Only the latest request for a maze may replace the one shown.

const complain = (error) => notify(error.message, true);
const question = () => ({ maze: viewer.maze.described(), algorithms, heuristic: chosenHeuristic() });
const clearRuns = () => viewer.showRuns(algorithms.map((name) => ({ title: opening.titles[name] })));

/** Wait until the server answers. It may have been started again, with other algorithms. */
async function connect() {
  for (let complaint; ; await new Promise((resolve) => setTimeout(resolve, RETRY_MS))) {
    try {
      const reply = await ask("opening");
      clearError(complaint);
      return reply;
    } catch (error) {
      complain(error);
      complaint = error.message;
    }
  }
}

let raceError;
const race = oneAtATime(async () => {
  const [maze, asked] = [viewer.maze, algorithms];
  try {
    const { runs } = await ask("race", question());
    if (maze === viewer.maze && asked === algorithms) viewer.showRuns(runs);
    clearError(raceError);
  } catch (error) {
    clearRuns();
    complain(error);
    raceError = error.message;
    if (error instanceof NoAnswer) {
      opening = { ...(await connect()), identity: opening.identity };
      offerAlgorithms(algorithms);
    }
  }
});

function offerAlgorithms(wanted) {
  const known = wanted.filter((name) => name in opening.titles);
  viewer.offer(opening.titles, known.length ? known : opening.chosen, (chosen) => {
    algorithms = chosen;
    if (!viewer.panes.length) clearRuns();
    remember();
    race();
  });
}

/** The mazes that undo or redo would bring back, and whose edits are in no file. */
const unsavedOthers = () => viewer.editor.commands.map(({ other }) => other).filter((maze) => maze?.hasUnsavedEdits);

function remember() {
  const mazes = [...unsavedOthers().slice(-MOST_EARLIER_MAZES), viewer.maze].map((maze) => maze.described());
  storage.write({ identity: opening.identity, offered: opening.chosen, mazes, algorithms, controls: readControls() });
}

function show(maze) {
  viewer.showMaze(maze);
  showRules(maze);
  viewer.showRules(chosenHeuristic());
  if (algorithms.length) clearRuns();
}

/** Replace the maze, as a command that can be undone. A generated maze has no rules of its own. */
function replaceMaze(maze, keepsRules = false) {
  const command = {
    other: maze,
    toggle() {
      const [shown, rules] = [viewer.maze, rulesOf(viewer.maze)];
      if (keepsRules && canHave(this.other, rules)) Object.assign(this.other, rules);
      notify("");
      show(this.other);
      this.other = shown;
    },
  };
  command.toggle();
  viewer.editor.record(command);
}

/** Give a function that shows the maze in a reply, unless a later request has been made. */
function expectMaze(keepsRules) {
  const request = ++latestRequest;
  return ({ maze, notes }) => {
    if (request !== latestRequest) return;
    replaceMaze(new Maze(maze), keepsRules);
    notify(notes.join(" "));
    race();
  };
}

/** Show the stored mazes and the server's. The one not shown is an undo away. */
function restore(stored) {
  const isSameStart = stored?.identity === opening.identity;
  const earlier = (stored?.mazes ?? []).filter((maze) => isSameStart || maze.hasUnsavedEdits);
  const isUntouched = earlier.length === 1 && !earlier[0].hasUnsavedEdits && earlier[0].name === opening.maze.name;
  const [first, ...others] = !isSameStart ? [...earlier, opening.maze] : isUntouched ? earlier : [opening.maze, ...earlier];
  if (stored) setControls(stored.controls);
  show(new Maze(first));
  for (const maze of others) replaceMaze(new Maze(maze));
  const news = isSameStart ? `Your last maze is back. Undo returns to ${opening.maze.name}.` : "Undo brings back your last drawing.";
  notify([...(isSameStart ? [] : opening.notes), ...(others.length ? [news] : [])].join(" "));
  offerAlgorithms(String(stored?.offered) === String(opening.chosen) ? stored.algorithms : opening.chosen);
}

function listen() {
  for (const id of ["moves", "corners", "heuristic"]) {
    byId(id).onchange = () => {
      const { maze } = viewer;
      const wasHex = maze.hex;
      Object.assign(maze, chosenRules(maze));
      if (maze.hex !== wasHex) viewer.showMaze(maze);
      showRules(maze);
      viewer.showRules(chosenHeuristic());
      race();
    };
  }
  addEventListener("change", remember);

  byId("generate").onsubmit = (event) => {
    event.preventDefault();
    const { kind, rows, cols, seed } = Object.fromEntries(new FormData(event.target));
    const wish = { kind, rows: Number(rows), cols: Number(cols), seed: Number(seed || Math.floor(Math.random() * 1e4)) };
    ask("generate", wish).then(expectMaze(true), complain);
  };

  for (const button of document.querySelectorAll("[data-save]")) {
    const { save: format, suffix } = button.dataset;
    button.onclick = () => {
      const { maze } = viewer;
      const { edits } = maze;
      ask("save", { ...question(), format }).then(({ file, notes, isWhole }) => {
        download(new Blob([file]), maze.name, suffix);
        notify(notes.join(" "));
        if (isWhole && maze.edits === edits) maze.hasUnsavedEdits = false;
        remember();
      }, complain);
    };
  }

  acceptFiles(() => expectMaze(false));
  addEventListener("beforeunload", (event) => {
    const unsaved = unsavedOthers().length;
    const isAtRisk = storage.isCurrent ? unsaved > MOST_EARLIER_MAZES : unsaved || viewer.maze.hasUnsavedEdits;
    if (isAtRisk) event.preventDefault();
  });
}

viewer.editor = new Editor(viewer, { onChange: race, onFinish: remember });
opening = await connect();
restore(await storage.read(opening.identity));
listen();
