// Opens files that are chosen or dropped, and asks the user where one is ambiguous.

import { ask } from "./api.js";
import { byId, element, notify } from "./dom.js";

const OPTIONS = RegExp(
  "--(format|encoding|skip|decimal|bits|sheet|wall|floor|start-symbol|goal-symbol|legend|zero|header|" +
    "threshold|grid-lines|unknown|layer|level|tile-property|cost-property|start)\\b",
  "g",
);

export function acceptFiles(onOpened) {
  async function open(files, options = {}) {
    try {
      onOpened(await ask("open", { files, options }));
    } catch ({ message }) {
      const named = [...message.matchAll(OPTIONS)].map((match) => match[1].replace("-", "_"));
      const names = [...new Set([...Object.keys(options), ...named])];
      if (names.length) askHowToRead(message, names, options, (answers) => open(files, answers));
      else notify(message, true);
    }
  }

  async function read(chosen) {
    const contentsOf = async (file) => ({ name: file.name, data: new Uint8Array(await file.arrayBuffer()) });
    try {
      if (chosen.length) await open(await Promise.all(chosen.map(contentsOf)));
    } catch {
      notify("That cannot be read; choose a file, not a folder.", true);
    }
  }

  byId("open").onclick = () => byId("files").click();
  byId("files").onchange = ({ target }) => {
    read([...target.files]);
    target.value = "";
  };
  const showTarget = (isShown) => document.body.classList.toggle("dropping", isShown);
  addEventListener("dragover", (event) => {
    event.preventDefault();
    showTarget(event.dataTransfer.types.includes("Files"));
  });
  addEventListener("dragleave", () => showTarget(false));
  addEventListener("drop", (event) => {
    event.preventDefault();
    showTarget(false);
    read([...event.dataTransfer.files]);
  });
}

function askHowToRead(problem, names, options, onAnswer) {
  const dialog = byId("question");
  const inputs = names.map((name) => {
    // The message may suggest values, as "pass --header xy or --header rc" does.
    const suggestion = RegExp(`--${name.replace("_", "-")} (-?\\d+|xy|rc|free|wall|dark|light|point|comma|fill|text)\\b`, "g");
    const offered = [...problem.matchAll(suggestion)].map((match) => match[1]);
    const value = options[name] ?? (names.length === 1 && offered.length === 1 ? offered[0] : "");
    return element("input", { type: "text", name, value, placeholder: offered.join(" or ") });
  });
  byId("problem").textContent = problem;
  byId("answers").replaceChildren(
    ...inputs.map((input) => element("label", { className: "field" }, `--${input.name.replace("_", "-")}`, input)),
  );
  dialog.returnValue = "";
  dialog.onclose = () => {
    const given = inputs.filter((input) => input.value).map((input) => [input.name, input.value]);
    if (dialog.returnValue) onAnswer(Object.fromEntries(given));
  };
  dialog.showModal();
}
