// The keyboard in the review. Most keys press the control that shows them, so each action exists once.
import { byId } from "./dom.js";

const MOVES = {
  n: 1,
  p: -1,
  ArrowDown: 1,
  ArrowUp: -1,
  PageDown: 10,
  PageUp: -10,
  End: Infinity,
  Home: -Infinity,
};
const FIELDS = { "/": "#filters [name=text]", l: "#verdict-bar input" };

function actionFor(key, target, review) {
  if (target.matches("input:not([type=checkbox]), select")) {
    const leaves = key === "Escape" || (key === "Enter" && target.form.id === "filters");
    return leaves && (() => review.move(0));
  }
  if (key in MOVES) return () => review.move(MOVES[key]);
  if (key in FIELDS) return () => document.querySelector(FIELDS[key])?.select();
  if (key === " " && target.matches("button, input")) return null;
  if (/^[ 1-9]$/.test(key)) {
    return () => document.querySelectorAll("#detail .play")[key === " " ? 0 : key]?.click();
  }
  const control = [...document.querySelectorAll("[data-key]")].find(({ dataset }) => dataset.key === key);
  return control && (() => control.click());
}

export function listenForKeys(review) {
  addEventListener("keydown", (event) => {
    if (byId("review").hidden || event.ctrlKey || event.metaKey || event.altKey) return;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const action = actionFor(key, event.target, review);
    if (!action) return;
    event.preventDefault();
    // A key that is held down may run through the queue, but must not decide on all of it.
    if (!event.repeat || key in MOVES) action();
  });
}
