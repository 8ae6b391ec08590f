// The controls that decide on an entry.
import { button, h } from "./dom.js";
import { canUndo, decide, isDecided, undo, verdictOn } from "./verdicts.js";

const TONES = { keep: "green", drop: "red", relabel: "amber" };

export function verdictBadge(entry) {
  if (!isDecided(entry)) return null;
  const verdict = verdictOn(entry.item);
  const text = { keep: "Kept", drop: "Dropped", relabel: `→ ${verdict.new_label}` }[verdict.verdict];
  return h("span.badge.verdict", { "data-tone": TONES[verdict.verdict] }, text);
}

function keyed(title, attributes) {
  return button("", { "data-key": title[0].toLowerCase(), ...attributes }, title, h("kbd", {}, title[0]));
}

function choices({ item, finding }, move) {
  const current = isDecided({ item, finding }) ? verdictOn(item) : undefined;
  const settle = (action, newLabel) => {
    decide(item, action, newLabel);
    move(1);
  };
  const state = (action) => ({
    "data-tone": TONES[action],
    "aria-pressed": String(current?.verdict === action),
  });
  const field = h("input", {
    list: "label-names",
    value: current?.new_label || finding?.other_label || item.suggested,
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
    undo(item);
    move(0);
  };
  return item && [choices(entry, move), canUndo(item) && keyed("Undo", { onclick })];
}
