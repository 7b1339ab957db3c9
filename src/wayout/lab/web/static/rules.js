// The controls for how a search may move, and those rules in words.

import { byId } from "./dom.js";

const CORNERS = { never: "corners never cut", cut: "corners cut past one wall", squeeze: "squeezing between corners" };

export const rulesOf = ({ moves, corners, hex }) => ({ moves, corners, hex });

/** Thin walls lie between square cells, and a knight's move could not tell which it crosses. */
export const canHave = (maze, { moves }) => !maze.thinWalls || moves === 4 || moves === 8;

export function describeRules({ moves, corners, hex, edgeCost }, heuristic) {
  return [
    hex ? `hexagons (${hex})` : `${moves} moves`,
    moves > 6 && CORNERS[corners],
    edgeCost === "mean" && "a step costs the mean of its cells",
    heuristic && `${heuristic} heuristic`,
  ].filter(Boolean).join(", ");
}

export const chosenHeuristic = () => byId("heuristic").value || null;

export function chosenRules(maze) {
  const moves = Number(byId("moves").value);
  return { moves, corners: byId("corners").value, hex: moves === 6 ? (maze.hex ?? "odd-r") : null };
}

export function showRules(maze) {
  const { moves, corners } = maze;
  byId("moves").value = moves;
  for (const option of byId("moves").options) option.disabled = !canHave(maze, { moves: Number(option.value) });
  Object.assign(byId("corners"), { value: corners, disabled: moves <= 6 });
  const heuristic = byId("heuristic");
  for (const option of heuristic.options) option.disabled = option.hasAttribute("data-squares") && moves !== 4 && moves !== 8;
  if (heuristic.selectedOptions[0].disabled) heuristic.value = "";
  byId("unsafe").hidden = !(moves === 8 && heuristic.value === "manhattan");
}
