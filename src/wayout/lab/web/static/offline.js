// An exported page: the same viewer, over searches that were recorded into the file.

import { byId, element } from "./dom.js";
import { Maze } from "./maze.js";
import { scenes } from "./recording.js";
import { Viewer } from "./viewer.js";

const viewer = new Viewer();

function show({ maze, runs, heuristic }) {
  const titles = Object.fromEntries(runs.map((run) => [run.algorithm, run.title]));
  viewer.showMaze(new Maze(maze));
  viewer.showRules(heuristic);
  viewer.offer(titles, Object.keys(titles).slice(0, 4), (chosen) =>
    viewer.showRuns(runs.filter((run) => chosen.includes(run.algorithm))),
  );
  document.querySelector(".race").hidden = runs.length === 1;
}

const chooser = byId("scene");
chooser.append(...scenes.map(({ maze }) => element("option", {}, maze.name)));
chooser.onchange = () => show(scenes[chooser.selectedIndex]);
chooser.hidden = scenes.length === 1;
byId("name").hidden = !chooser.hidden;
show(scenes[0]);
document.body.ariaBusy = "false";
