// What to listen to: the clip itself, its copy, and typical clips of the labels in question.
import { clip, Stage } from "./clip.js";
import { findItem, findLabel } from "./data.js";
import { h, section } from "./dom.js";
import { soundOf } from "./evidence.js";
import { clock } from "./format.js";

const EXAMPLES = 2;
const MOST_CLIPS = 4;

export function clipList(title, items) {
  const clips = items.filter((item) => item?.seconds > 0).slice(0, MOST_CLIPS);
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
  const ids = findLabel(label, item.medium)?.typical.filter((id) => id !== item.id) ?? [];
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
  const own = soundOf(item, span).range;
  const others = shifted(soundOf(other, otherSpan).range, -offset);
  const stage = new Stage(
    [Math.min(own[0], others[0]), Math.max(own[1], others[1])],
    span?.[0] ?? Math.max(0, -offset),
  );
  const options = { tone: "blue", stage, large: true };
  const where = `${clock(stage.focus)} here is ${clock(Math.max(0, stage.focus + offset))} there.`;
  return section(
    "Side by side",
    `${where} Start one while the other plays to switch at the same point.`,
    clip(item, { ...options, span }),
    clip(other, { ...options, span: otherSpan, shift: offset }),
  );
}

export function audioEvidence(item, finding) {
  const other = finding?.other_id && findItem(finding.other_id);
  if (other?.seconds > 0) return pair(item, other, finding);
  const suggested = finding?.other_label || item.suggested_label;
  return [
    section("This clip", "", clip(item, { span: finding?.span, large: true })),
    h("div.panels", {}, typical(item.label, item), suggested && typical(suggested, item)),
  ];
}
