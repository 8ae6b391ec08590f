// Asks for a label. One that the collection lacks is queried first, as it is most often a slip.
import { itemsByLabel, labelNames } from "./data.js";
import { button, byId, fill, h } from "./dom.js";

// The largest first, which is then the one offered of two spellings.
const known = new Set(labelNames.toSorted((a, b) => itemsByLabel.get(b).length - itemsByLabel.get(a).length));

function editDistance(a, b) {
  let row = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++)
      next.push(Math.min(row[j + 1] + 1, next[j] + 1, row[j] + (a[i] !== b[j])));
    row = next;
  }
  return row[b.length];
}

/** What was typed may be the start of a label, or a misspelling. */
function nearestLabel(typed) {
  const wanted = typed.toLowerCase();
  let [nearest, least] = [undefined, Infinity];
  for (const label of known) {
    const lower = label.toLowerCase();
    const distance = lower.startsWith(wanted)
      ? 1 - wanted.length / lower.length
      : editDistance(wanted, lower);
    if (distance < least) [nearest, least] = [label, distance];
  }
  return nearest;
}

/** `submit` is the form's button. */
export function labelForm(submit, value, onLabel) {
  const query = h("div.query", { role: "alert" });
  const field = h("input", {
    list: "label-names",
    value,
    placeholder: "New label",
    "aria-label": "New label",
    autocomplete: "off",
    oninput: () => fill(query),
  });
  const create = (label) => {
    known.add(label);
    byId("label-names").append(h("option", { value: label }));
    onLabel(label);
  };
  const onsubmit = (event) => {
    event.preventDefault();
    if (known.has(field.value)) return onLabel(field.value);
    const typed = field.value.trim();
    if (!typed) return field.focus();
    const nearest = nearestLabel(typed);
    fill(
      query,
      h("span", {}, `There is no label “${typed}”.`),
      nearest && button(".primary", { onclick: () => onLabel(nearest) }, `Use “${nearest}”`),
      button("", { onclick: () => create(typed) }, `Create “${typed}”`),
    );
    query.querySelector("button").focus();
  };
  return h(
    "form.relabel",
    { onsubmit },
    submit,
    field,
    h("kbd", { title: "Press L to type another label" }, "L"),
    query,
  );
}
