// The comparison: a row for each run, with a bar beside each figure.

import { byId, element, formatNumber } from "./dom.js";
import { FAILURES, excuseOf } from "./pane.js";

const FAIRNESS =
  "Your algorithm runs as plain Python, some hundreds of times slower than machine code. " +
  "Compare it under \u201cIn Python\u201d, where the textbook versions are timed.";

function formatSeconds(seconds) {
  const [size, unit] = seconds >= 1 ? [1, "s"] : seconds >= 1e-3 ? [1e-3, "ms"] : [1e-6, "\u00b5s"];
  return `${Number((seconds / size).toPrecision(3))} ${unit}`;
}

function formatExcess({ excess, status, fault }) {
  if (fault) return "Wrong";
  if (excess === null) return FAILURES[status] ?? "";
  if (excess === 0) return "cheapest";
  const percent = formatNumber(Math.round(1000 * Math.abs(excess)) / 10);
  return excess > 0 ? `+${percent}%` : `\u2212${percent}%, any angle`;
}

const ifFound = (valueOf) => (run) => (run.status === "found" ? valueOf(run) : null);
const stepsOf = ifFound((run) => run.path.length / 2 - 1);
const isAnyAngle = (run) => run.method === "theta";

// `instead` gives the words for a run that has no figure to compare.
const MEASURES = [
  { name: "Path cost", valueOf: ifFound((run) => run.cost) },
  {
    name: "Steps",
    valueOf: (run) => (isAnyAngle(run) ? null : stepsOf(run)),
    instead: (run) => stepsOf(run) && `${formatNumber(stepsOf(run))} ${stepsOf(run) === 1 ? "line" : "lines"}`,
  },
  { name: "Cells expanded", valueOf: (run) => run.count },
  { name: "Peak frontier", valueOf: (run) => run.peakFrontier },
];
const TIME = { name: "Time", valueOf: (run) => (run.isPython ? null : run.seconds), format: formatSeconds };
const PYTHON_TIME = { name: "In Python", valueOf: (run) => (run.isPython ? run.seconds : (run.pythonSeconds ?? null)), format: formatSeconds };

/** A search that is wrong or has given up did not do the job, so it is never the best at it. */
const isComparable = (run) => !run.fault && run.status !== "gave_up";

function measureCell(run, runs, { valueOf, instead, format = formatNumber }) {
  const cell = (className, text, ...bar) => element("td", {}, element("div", { className }, element("span", {}, text), ...bar));
  const valuesOf = (some) => some.map(valueOf).filter((value) => value !== null);
  const value = valueOf(run);
  if (value === null) return cell("measure", instead?.(run) || "\u2013");
  const [bar, rivals] = [element("i", { hidden: runs.length === 1 }), valuesOf(runs.filter(isComparable))];
  bar.style.width = `${(100 * value) / (Math.max(...valuesOf(runs)) || 1)}%`;
  const isBest = rivals.length > 1 && isComparable(run) && value <= Math.min(...rivals) * (1 + 1e-9);
  return cell(isBest ? "measure best" : "measure", format(value), bar);
}

export function showTable(runs) {
  const finished = runs.filter((run) => run.status);
  const hasPython = finished.some((run) => run.isPython);
  const measures = [...MEASURES, TIME, ...(hasPython ? [PYTHON_TIME] : [])];
  const headings = ["Algorithm", "Result", ...measures.map(({ name }) => name)];
  const cellsOf = (run) =>
    run.status
      ? [element("td", {}, formatExcess(run)), ...measures.map((measure) => measureCell(run, finished, measure))]
      : [element("td", { colSpan: headings.length - 1 }, excuseOf(run))];
  byId("table").replaceChildren(
    element("thead", {}, element("tr", {}, ...headings.map((name) => element("th", { scope: "col" }, name)))),
    element("tbody", {}, ...runs.map((run) => element("tr", {}, element("th", { scope: "row" }, run.title), ...cellsOf(run)))),
  );
  byId("fairness").textContent = hasPython ? FAIRNESS : "";
}
