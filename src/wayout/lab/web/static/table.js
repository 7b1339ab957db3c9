// The comparison: a row for each run, with a bar beside each figure.

import { byId, element, formatNumber } from "./dom.js";
import { FAILURES } from "./pane.js";

function formatSeconds(seconds) {
  const [size, unit] = seconds >= 1 ? [1, "s"] : seconds >= 1e-3 ? [1e-3, "ms"] : [1e-6, "\u00b5s"];
  return `${Number((seconds / size).toPrecision(3))} ${unit}`;
}

function formatExcess({ excess, status }) {
  if (excess === null) return FAILURES[status] ?? "";
  if (excess === 0) return "cheapest";
  const percent = formatNumber(Math.round(1000 * Math.abs(excess)) / 10);
  return excess > 0 ? `+${percent}%` : `\u2212${percent}%, any angle`;
}

const ifFound = (valueOf) => (run) => (run.status === "found" ? valueOf(run) : null);
const MEASURES = [
  ["Path cost", ifFound((run) => run.cost), formatNumber],
  ["Steps", ifFound((run) => run.path.length / 2 - 1), formatNumber],
  ["Cells expanded", (run) => run.count, formatNumber],
  ["Peak frontier", (run) => run.peakFrontier, formatNumber],
  ["Time", (run) => run.seconds, formatSeconds],
];

function measureCell(run, runs, [, valueOf, format]) {
  const value = valueOf(run);
  if (value === null) return element("td", {}, element("div", { className: "measure" }, element("span", {}, "\u2013")));
  const values = runs.map(valueOf).filter((other) => other !== null);
  const bar = element("i");
  bar.style.width = `${(100 * value) / (Math.max(...values) || 1)}%`;
  if (runs.length === 1) bar.hidden = true;
  const className = runs.length > 1 && value <= Math.min(...values) * (1 + 1e-9) ? "measure best" : "measure";
  return element("td", {}, element("div", { className }, element("span", {}, format(value)), bar));
}

export function showTable(runs) {
  const finished = runs.filter((run) => run.status);
  const headings = ["Algorithm", "Result", ...MEASURES.map(([name]) => name)];
  const cellsOf = (run) =>
    run.status
      ? [element("td", {}, formatExcess(run)), ...MEASURES.map((measure) => measureCell(run, finished, measure))]
      : [element("td", { colSpan: headings.length - 1 }, run.misfit ? "Does not fit this maze" : "")];
  byId("table").replaceChildren(
    element("thead", {}, element("tr", {}, ...headings.map((name) => element("th", { scope: "col" }, name)))),
    element("tbody", {}, ...runs.map((run) => element("tr", {}, element("th", { scope: "row" }, run.title), ...cellsOf(run)))),
  );
}
