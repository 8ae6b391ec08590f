// Clusters of copies, and the choice of the one to keep.
import { findItem, findings, findingsById, groupBy, rowsOf } from "./data.js";
import { button, h, live, section } from "./dom.js";
import { clock, count, labelName } from "./format.js";
import { isCopy } from "./rules.js";
import { outcomeBadge } from "./verdict_badge.js";
import { decide, isDropped } from "./verdicts.js";

const MOST_LISTED = 12;

let ties;

/** The item with all that findings name as copies of it or of each other, the scan's keeper first. */
export function copiesOf(item) {
  const links = (finding) => [
    [finding.id, finding.other_id],
    [finding.other_id, finding.id],
  ];
  ties ??= groupBy(findings.filter(isCopy).flatMap(links), ([id]) => id);
  const ids = new Set([item.id]);
  for (const id of ids) for (const [, other] of ties.get(id) ?? []) ids.add(other);
  const isKeeper = ({ id }) => !findingsById.get(id)?.some(isCopy);
  return [...ids]
    .map((id) => findItem(id))
    .filter(Boolean)
    .sort((a, b) => isKeeper(b) - isKeeper(a));
}

/** The keeper's verdict answers all its findings, so that no flag can drop the last of the copies. */
function choose(keeper, copies, kind) {
  const rulings = copies.map((item) => {
    const own = item === keeper ? (findingsById.get(item.id) ?? []) : [];
    const kinds = [...new Set([kind, ...own.map((finding) => finding.kind)])].join(" ");
    return { item, label: "", verdict: item === keeper ? "keep" : "drop", new_label: "", kinds };
  });
  decide(rulings, `Kept ${keeper.id} and dropped ${count(copies.length - 1, "other")}`);
}

/** `next()` goes on in the queue. */
export function copiesPanel(item, finding, link, next) {
  const copies = copiesOf(item);
  if (copies.length < 2) return null;
  const { kind } = findings.find(isCopy);
  const listed = copies.filter((copy, i) => i < MOST_LISTED || copy.id === item.id);
  const row = (copy) => {
    const facts = [
      labelName(
        rowsOf(copy.id)
          .map(({ label }) => label)
          .join(", "),
      ),
      copy.split,
      copy.seconds > 0 && clock(copy.seconds),
    ];
    const faults = findingsById.get(copy.id)?.filter((other) => other.kind !== kind) ?? [];
    const key = copy.id === item.id ? "c" : copy === copies[0] && "o";
    const onclick = () => {
      choose(copy, copies, kind);
      if (finding && isCopy(finding)) next(copies);
    };
    return h(
      "li",
      {},
      h(
        "span",
        {},
        link(copy),
        " ",
        h("span.hint", {}, [...facts, ...faults.map((fault) => fault.kind)].filter(Boolean).join(" · ")),
      ),
      outcomeBadge(copy),
      button(
        "",
        { onclick, "data-key": key },
        `Keep it, drop ${copies.length - 1}`,
        key && h("kbd", {}, key.toUpperCase()),
      ),
    );
  };
  const more = copies.length - listed.length;
  return section(
    `${copies.length} copies`,
    "The scan would keep the first.",
    live(() => [
      copies.every(isDropped) && h("p.alarm", {}, "Every copy is dropped."),
      h("ul.copies", {}, listed.map(row)),
      more > 0 && h("p.hint", {}, `And ${count(more, "other")}.`),
    ]),
  );
}
