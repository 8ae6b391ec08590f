// How many of the last findings of a kind were right, which tells a reviewer when to stop.
import { groupBy } from "./data.js";
import { h } from "./dom.js";
import { findingEntries } from "./queue.js";
import { KINDS } from "./rules.js";
import { outcomeOn } from "./verdicts.js";

const RECENT = 20;

const entriesByKind = groupBy(findingEntries, ({ finding }) => finding.kind);

/** A finding is upheld by any verdict but `keep`. One verdict on many counts once. */
export function upheld(kind) {
  const outcomes = entriesByKind.get(kind).map(outcomeOn).filter(Boolean);
  const recent = [...groupBy(outcomes, ({ time }) => time)]
    .sort(([a], [b]) => a - b)
    .slice(-RECENT)
    .map(([, alike]) => alike.some(({ verdict }) => verdict !== "keep"));
  if (recent.length === 0) return null;
  const marks = recent.map((right) => h("i", { "data-tone": right ? "amber" : "none" }));
  const text = `${KINDS[kind].title}: ${recent.filter(Boolean).length} of the last ${recent.length} upheld`;
  return [h("span", {}, text), h("span.marks", { "aria-hidden": "true" }, marks)];
}
