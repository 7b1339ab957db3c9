// Opens files that are chosen or dropped, and asks the user where one is ambiguous.

import { ask } from "./api.js";
import { byId, element, notify } from "./dom.js";

/** `expectMaze()` is called for each request, and gives the function that takes its maze. */
export function acceptFiles(expectMaze) {
  async function open(request) {
    const onOpened = expectMaze();
    const reply = await ask("open", request);
    if (!reply.question) {
      byId("question").close();
      return onOpened(reply);
    }
    const { question, options } = reply;
    askHowToRead(question, (answer) => open({ files: request.files, options, answer, asked: question.problem }));
  }

  async function read(chosen) {
    const contentsOf = async (file) => ({ name: file.name, data: new Uint8Array(await file.arrayBuffer()) });
    try {
      const files = await Promise.all(chosen.map(contentsOf)).catch(() => {
        throw new Error("That cannot be read; choose a file, not a folder.");
      });
      if (files.length) await open({ files, options: {} });
    } catch ({ message }) {
      notify(message, true);
    }
  }

  byId("open").onclick = () => byId("files").click();
  byId("files").onchange = ({ target }) => {
    read([...target.files]);
    target.value = "";
  };
  byId("cancel").onclick = () => byId("question").close();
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

/** The dialog stays open, with the reason, if `tryAnswer` rejects. */
function askHowToRead({ problem, choices, fields }, tryAnswer) {
  const refuse = ({ message }) => (byId("refusal").textContent = message);
  const give = (answer) => tryAnswer(answer).catch(refuse);
  const inputs = fields.map(({ name }) => element("input", { type: "text", name, autocomplete: "off", autocapitalize: "off" }));
  byId("problem").textContent = problem;
  byId("refusal").textContent = "";
  byId("answers").replaceChildren(
    ...choices.map(({ label, answer }) => element("button", { type: "button", onclick: () => give(answer) }, label)),
  );
  byId("fields").replaceChildren(...fields.map(({ label }, at) => element("label", {}, label, inputs[at])));
  Object.assign(byId("typed"), { hidden: !fields.length, open: !choices.length });
  byId("typed").querySelector("summary").hidden = !choices.length;
  byId("question").querySelector("form").onsubmit = (event) => {
    event.preventDefault();
    const typed = inputs.filter((input) => input.value).map((input) => [input.name, input.value]);
    if (typed.length) give(Object.fromEntries(typed));
    else refuse({ message: "Type an answer in one of the boxes." });
  };
  if (!byId("question").open) byId("question").showModal();
}
