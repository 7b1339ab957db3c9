// Small helpers for the page. Text only ever goes in as text nodes, never as markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const NUMBERS = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });

export function formatNumber(value) {
  if (Number.isNaN(value)) return "?";
  const isExtreme = value >= 1e12 || (value > 0 && value < 0.01);
  return isExtreme ? value.toPrecision(3) : NUMBERS.format(value);
}

let noticeTimer;

/** Show a temporary notification. An error stays until the next click or notification. */
export function notify(text, isError = false) {
  const notice = byId("notice");
  notice.textContent = text;
  notice.classList.toggle("error", isError);
  clearTimeout(noticeTimer);
  if (!isError) noticeTimer = setTimeout(() => (notice.textContent = ""), 3000 + 50 * text.length);
}

/** Remove an error whose cause has gone, if it is still shown. */
export const clearError = (text) => byId("notice").textContent === text && notify("");

export function download(blob, name, suffix) {
  const stem = name.replace(/\.\w+$/, "").replace(/[^\p{L}\p{N}]+/gu, "-") || "maze";
  const link = element("a", { href: URL.createObjectURL(blob), download: `${stem}.${suffix}` });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

// Blur a control after a click, so that Space toggles playback instead of pressing it again.
addEventListener("click", ({ detail, target }) => {
  if (detail) target.closest("button, summary, [type=radio], [type=checkbox]")?.blur();
});
let isUsingPointer = false;
addEventListener("keydown", () => (isUsingPointer = false));
addEventListener("change", ({ target }) => isUsingPointer && target.matches("select") && target.blur());
addEventListener("pointerdown", () => {
  isUsingPointer = true;
  if (byId("notice").matches(".error")) notify("");
});

/** A key's character. In a layout without Latin letters, it is that of the same key in QWERTY. */
function characterOf({ key, code }) {
  const inQwerty = { Comma: ",", Period: "." }[code] ?? code.match(/^Key(.)$/)?.[1];
  return ((/^[^ -~]$/.test(key) && inQwerty) || key).toLowerCase();
}

/** Call `actions[key]` on a key, unless the focused control has its own use for that key. */
export function bindKeys(actions) {
  addEventListener("keydown", (event) => {
    const key = characterOf(event);
    const chord = event.ctrlKey || event.metaKey ? `ctrl+${event.shiftKey ? "shift+" : ""}${key}` : key;
    const owners = key === " " ? "button, summary, [type=checkbox], [type=radio]" : "[type=number]";
    const isTyping = event.target.matches?.(owners);
    if (!Object.hasOwn(actions, chord) || event.altKey || isTyping || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    actions[chord]();
  });
}
