// The controls that decide on an entry.
import { button, h } from "./dom.js";
import { findingsOn, isDecided, ruling, store } from "./verdicts.js";

const TONES = { keep: "green", drop: "red", relabel: "amber" };

export function verdictBadge(entry) {
  if (!entry.item || !isDecided(entry)) return null;
  const verdict = store.outcomeOf(entry.item);
  const text = { keep: "Kept", drop: "Dropped", relabel: `→ ${verdict.new_label}` }[verdict.verdict];
  return h("span.badge.verdict", { "data-tone": TONES[verdict.verdict] }, text);
}

function keyed(title, attributes) {
  return button("", { "data-key": title[0].toLowerCase(), ...attributes }, title, h("kbd", {}, title[0]));
}

function choices({ item, finding }, move) {
  const current = isDecided({ item, finding }) ? store.outcomeOf(item) : undefined;
  const settle = (action, newLabel) => {
    store.decide([ruling({ item, finding }, action, newLabel, findingsOn(item))]);
    move(1);
  };
  const state = (action) => ({
    "data-tone": TONES[action],
    "aria-pressed": String(current?.verdict === action),
  });
  const field = h("input", {
    list: "label-names",
    value: current?.new_label || finding?.other_label || item.suggested_label,
    placeholder: "New label",
    "aria-label": "New label",
    autocomplete: "off",
    required: true,
  });
  const onsubmit = (event) => {
    event.preventDefault();
    if (field.value === item.label) settle("keep");
    else settle("relabel", field.value);
  };
  const relabel = h(
    "form",
    { onsubmit },
    h("button", { "data-key": "r", ...state("relabel") }, "Relabel as", h("kbd", {}, "R")),
    field,
    h("kbd", { title: "Press L to type another label" }, "L"),
  );
  return [
    keyed("Keep", { ...state("keep"), onclick: () => settle("keep") }),
    keyed("Drop", { ...state("drop"), onclick: () => settle("drop") }),
    relabel,
  ];
}

/** `move(rows)` goes on in the queue. */
export function verdictBar(entry, move) {
  const { item } = entry;
  const onclick = () => {
    store.undo(store.outcomeOf(item).time, item);
    move(0);
  };
  return item && [choices(entry, move), store.canUndo(item) && keyed("Undo", { onclick })];
}
