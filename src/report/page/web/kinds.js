// How each kind of finding is shown.
import { h } from "./dom.js";

export const KINDS = {
  unreadable: { title: "Unreadable", tone: "red", meaning: "Nothing in the file can be used" },
  missing: { title: "Missing", tone: "red", meaning: "A row names a file that is not there" },
  damage: { title: "Damage", tone: "red", meaning: "The sound is broken" },
  leak: { title: "Leak", tone: "blue", meaning: "On both sides of a split" },
  repeat: { title: "Repeat", tone: "blue", meaning: "A copy of another item" },
  mislabel: { title: "Mislabel", tone: "amber", meaning: "Fits another label" },
  outlier: { title: "Outlier", tone: "violet", meaning: "Fits no label" },
  "duplicate-id": { title: "Duplicate id", tone: "grey", meaning: "Several rows share an id" },
  "label-spelling": { title: "Label spelling", tone: "grey", meaning: "Two labels look like one" },
  "label-overlap": { title: "Label overlap", tone: "grey", meaning: "Two labels cannot be told apart" },
  "label-cluster": { title: "Label cluster", tone: "grey", meaning: "A tight cluster sits apart" },
  "stale-verdict": { title: "Stale verdict", tone: "grey", meaning: "The item has changed or gone" },
  unlisted: { title: "Unlisted", tone: "grey", meaning: "A file has no row in the manifest" },
  oddity: { title: "Oddity", tone: "grey", meaning: "Unusual, but usable" },
};

export function kindBadge(kind) {
  return h("span.badge", { "data-tone": KINDS[kind].tone }, KINDS[kind].title);
}
