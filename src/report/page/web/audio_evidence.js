// What to listen to: the clip itself, its copy, and typical clips of the labels in question.
import { clip, sourceOf } from "./clip.js";
import { findItem, findLabel } from "./data.js";
import { h, section } from "./dom.js";
import { clock } from "./format.js";

const EXAMPLES = 2;
const MOST_CLIPS = 4;

export function clipList(title, items) {
  const clips = items.filter((item) => item?.medium === "audio").slice(0, MOST_CLIPS);
  return (
    clips.length > 0 &&
    section(
      title,
      "",
      clips.map((item) => clip(item)),
    )
  );
}

function typical(label, item) {
  const ids = findLabel(label, "audio")?.typical.filter((id) => id !== item.id) ?? [];
  return clipList(
    `Typical of ${label}`,
    ids.slice(0, EXAMPLES).map((id) => findItem(id)),
  );
}

/** Both on one axis, so that equal sounds stand above each other. */
function pair(item, other, { span, offset }) {
  if (offset === null)
    return section("Side by side", "", clip(item, { large: true }), clip(other, { large: true }));
  const shifted = (range, by) => range?.map((second) => second + by);
  const otherSpan = shifted(span, offset);
  const own = sourceOf(item, span).range;
  const others = shifted(sourceOf(other, otherSpan).range, -offset);
  const axis = [Math.min(own[0], others[0]), Math.max(own[1], others[1])];
  const options = { tone: "blue", shared: {}, large: true };
  const where =
    offset >= 0
      ? `This clip starts ${clock(offset)} into the other.`
      : `The other starts ${clock(-offset)} into this clip.`;
  return section(
    "Side by side",
    `${where} Start one while the other plays to switch at the same point.`,
    clip(item, { ...options, span, axis }),
    clip(other, { ...options, span: otherSpan, axis: shifted(axis, offset) }),
  );
}

export function audioEvidence(item, finding) {
  const other = finding?.other_id && findItem(finding.other_id);
  if (other?.medium === "audio") return pair(item, other, finding);
  const suggested = finding?.other_label || item.suggested_label;
  return [
    section("This clip", "", clip(item, { span: finding?.span, large: true })),
    h("div.panels", {}, typical(item.label, item), suggested && typical(suggested, item)),
  ];
}
