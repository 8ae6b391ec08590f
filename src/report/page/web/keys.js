// The keyboard in the review. Most keys press the control that shows them, so each action exists once.
import { byId } from "./dom.js";
import { skip } from "./player.js";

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
const SKIPS = { ArrowLeft: -5, ArrowRight: 5 };
const FIELDS = { "/": "[name=text]", l: ".relabel input" };

function controlAction(key, within) {
  if (key in FIELDS) return () => within.querySelector(FIELDS[key])?.select();
  const control = [...within.querySelectorAll("[data-key]")].find(({ dataset }) => dataset.key === key);
  return control && (() => control.click());
}

function actionFor(key, target, review) {
  const dialog = document.querySelector("dialog[open]");
  if (target.matches("input:not([type=checkbox], [type=radio]), select")) {
    const leaves = key === "Escape" || (key === "Enter" && target.form?.id === "filters");
    return leaves && !dialog && (() => review.move(0));
  }
  if (dialog) return controlAction(key, dialog);
  if (key in MOVES) return () => review.move(MOVES[key]);
  if (key in SKIPS) return !target.matches(".scroll") && (() => skip(SKIPS[key]));
  if (key === " " && target.matches("button, input, summary")) return null;
  if (/^[ 1-9]$/.test(key)) return () => review.play(key === " " ? 0 : Number(key));
  return controlAction(key, byId("review"));
}

export function listenForKeys(review) {
  addEventListener("keydown", (event) => {
    if (byId("review").hidden || event.ctrlKey || event.metaKey || event.altKey) return;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const action = actionFor(key, event.target, review);
    if (!action) return;
    event.preventDefault();
    // A key that is held down may run through the queue, but must not decide on all of it.
    if (!event.repeat || key in MOVES || key in SKIPS) action();
  });
}
