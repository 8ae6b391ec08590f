// A person's decisions. A ruling is `{ item, label, verdict, new_label, kinds }`, a row of verdicts.csv to be.
import { BrowserStore } from "./browser_store.js";
import { findingsById, rowsOf } from "./data.js";
import { doubtsLabel, LABEL_KINDS } from "./rules.js";

const listeners = [];

export function onVerdicts(listener) {
  listeners.push(listener);
}

export const store = new BrowserStore(() => {
  for (const listener of listeners) listener();
});

/** Whether a verdict speaks to the entry's finding. A `keep` from before the finding arose does not. */
export function isDecided({ item, finding }) {
  return finding ? store.settles(finding, item) : Boolean(store.outcomeOf(item));
}

/** The findings on an item, without those on its other labels. */
export function findingsOn({ id, label }) {
  return (findingsById.get(id) ?? []).filter((finding) => !doubtsLabel(finding) || finding.label === label);
}

/** Whether to drop the entry would cost its item one label of several. */
export function dropsLabel({ item, finding }) {
  return rowsOf(item.id).length > 1 && (!finding?.id || doubtsLabel(finding));
}

/** The verdict on an entry, which answers the findings `seen`, or with none, any doubt of the label. */
export function ruling({ item, finding }, verdict, newLabel, seen) {
  const aboutLabel = (other) => doubtsLabel(other) || !other.id;
  const labelOnly = verdict === "relabel" || (verdict === "drop" && dropsLabel({ item, finding }));
  const answered = labelOnly ? seen.filter(aboutLabel) : seen;
  const kinds = answered.length > 0 ? new Set(answered.map(({ kind }) => kind)) : LABEL_KINDS;
  // To keep an item in spite of damage must not take back its new label.
  const moved = verdict === "keep" && finding && !aboutLabel(finding) && store.outcomeOf(item)?.new_label;
  return {
    item,
    label: moved || item.label,
    verdict,
    new_label: verdict === "relabel" ? newLabel : "",
    kinds: [...kinds].join(" "),
  };
}
