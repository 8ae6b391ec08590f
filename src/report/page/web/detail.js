// One entry of the queue with its reason and evidence. `visit(item)` selects another item.
import { audioEvidence, clipList } from "./audio_evidence.js";
import { fileOf, findItem, findingsById } from "./data.js";
import { button, h, section } from "./dom.js";
import { clock, labelName, percent } from "./format.js";
import { kindBadge } from "./kinds.js";
import { sequenceEvidence } from "./sequence_evidence.js";

const MOST_RELATED = 20;

function facts({ label, item, finding }) {
  const file = item && fileOf(item);
  const pairs = [
    ["Label", labelName(label)],
    [finding?.kind === "mislabel" ? "Suggested" : "Other label", finding?.other_label],
    ["Score", item?.score?.toFixed(2)],
    ["Not judged", item?.score === null && item.note],
    ["Rank in its label", item?.rank > 0 && String(item.rank)],
    ["Length", item?.seconds > 0 && clock(item.seconds)],
    ["Split", item?.split],
    ["Artist", item?.artist],
    ["File", file && finding?.kind !== "missing" && h("a", { href: file, target: "_blank" }, "Open")],
  ];
  const pair = ([name, value]) => value && h("div", {}, h("dt", {}, name), h("dd", {}, value));
  return h("dl.facts", {}, pairs.map(pair));
}

function otherFindings({ id, finding }) {
  const others = id ? findingsById.get(id)?.filter((other) => other !== finding) : [];
  return others
    ?.slice(0, MOST_RELATED)
    .map(({ kind, reason }) => h("p.also", {}, "Also ", kindBadge(kind), " ", reason));
}

function meters(title, rows) {
  const row = ([name, share]) =>
    h(
      "li",
      {},
      h("span", {}, name),
      h("i.meter", { style: { "--share": share } }),
      h("span.figure", {}, percent(share)),
    );
  return rows.length > 0 && section(title, "", h("ul.meters", {}, rows.map(row)));
}

function relations({ id, finding }, visit) {
  const related = finding.related.slice(0, MOST_RELATED).map((other) => {
    const item = findItem(other.id, other.label);
    const name = item ? button(".link", { onclick: () => visit(item), title: other.id }, other.id) : other.id;
    return [[name, " ", h("span.hint", {}, other.label)], other.similarity];
  });
  const suggested = finding.suggestions.map(({ label, probability }) => [label, probability]);
  return h(
    "div.panels",
    {},
    meters("Other labels that may fit", suggested),
    meters(id ? "Nearest items" : "Members", related),
  );
}

export function detail(entry, visit) {
  const { id, label, item, finding } = entry;
  return [
    h("header", {}, finding && kindBadge(finding.kind), h("h1", {}, id || labelName(label))),
    finding && [h("p.reason", {}, finding.reason), finding.evidence && h("p.hint", {}, finding.evidence)],
    otherFindings(entry),
    facts(entry),
    item?.remarks && h("p.hint", {}, item.remarks),
    item?.medium === "audio" && audioEvidence(item, finding),
    item && sequenceEvidence(item, finding),
    !id &&
      clipList(
        "Listen",
        finding.related.map((other) => findItem(other.id)),
      ),
    finding && relations(entry, visit),
  ];
}
