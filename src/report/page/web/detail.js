// One entry of the queue with its reason and evidence. `visit(item)` selects another item.
import { audioEvidence, clipList } from "./audio_evidence.js";
import { fileOf, findItem, findingsById, items } from "./data.js";
import { button, h, section } from "./dom.js";
import { clock, labelName, percent } from "./format.js";
import { map } from "./map.js";
import { kindBadge, ruleOf } from "./rules.js";
import { sequenceEvidence } from "./sequence_evidence.js";

const MOST_RELATED = 20;
const MOST_MAPPED = 20_000; // more would slow down each step through the queue

function itemLink(id, label, visit) {
  const item = findItem(id, label);
  return item ? button(".link", { onclick: () => visit(item), title: id }, id) : id;
}

function facts({ label, item, finding }, visit) {
  const file = item && fileOf(item);
  const pairs = [
    ["Label", labelName(label)],
    [finding?.kind === "mislabel" ? "Suggested" : "Other label", finding?.other_label],
    ["Other item", finding?.other_id && itemLink(finding.other_id, "", visit)],
    ["Label misfit", item?.score?.toFixed(2)],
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
    const name = itemLink(other.id, other.label, visit);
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

function explanation(finding) {
  const rule = ruleOf(finding);
  const parts = [
    ["Raised when", rule.meaning],
    ["May be wrong when", rule.wrong_when],
    ["What to do", rule.advice],
    ["In an export", rule.export],
  ];
  return h(
    "details.rule",
    {},
    h("summary", {}, h("code", {}, rule.rule), " ", rule.summary),
    h(
      "dl",
      {},
      parts.map(([name, text]) => text && [h("dt", {}, name), h("dd", {}, text)]),
    ),
  );
}

export function detail(entry, visit) {
  const { id, label, item, finding } = entry;
  const evidence = finding?.evidence && h("p.hint", {}, finding.evidence);
  const listsRelated = id && finding?.related.length > 0; // long, and said better by the panels
  return [
    h("header", {}, finding && kindBadge(finding.kind), h("h1", {}, id || labelName(label))),
    finding && h("p.reason", {}, finding.reason),
    !listsRelated && evidence,
    otherFindings(entry),
    facts(entry, visit),
    item?.remarks && h("p.hint", {}, item.remarks),
    item?.medium === "audio" && audioEvidence(item, finding),
    item && sequenceEvidence(item, finding),
    !id &&
      clipList(
        "Listen",
        finding.related.map((other) => findItem(other.id)),
      ),
    finding && relations(entry, visit),
    item?.medium === "features" && items.length <= MOST_MAPPED && map(items, visit, item),
    listsRelated && h("div", {}, evidence),
    finding && explanation(finding),
  ];
}
