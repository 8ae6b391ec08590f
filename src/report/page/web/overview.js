// The first view: how the collection is doing. `open(filter, item)` leads into the queue.
import { confusion } from "./confusion.js";
import { findings, groupBy, itemCount, items, labelNames, labels, report, title } from "./data.js";
import { button, fill, h, section } from "./dom.js";
import { count, number } from "./format.js";
import { labelHealth } from "./label_health.js";
import { map } from "./map.js";
import { KINDS, needsAction, ruleOf } from "./rules.js";

const MOST_CAUSES = 3;
const MEDIA = {
  audio: "Audio",
  features: "Features",
  melody: "Melodies",
  chords: "Chords",
  tokens: "Tokens",
};

function headline(open) {
  const total = findings.filter(needsAction).length;
  const size = count(itemCount, "item");
  const unjudged = items.filter((item) => item.score === null).length;
  const facts = [count(labelNames.length, "label"), `method ${report.method}`];
  if (unjudged > 0) facts.push(`${number(unjudged)} not judged against a label`);
  return h(
    "div.headline",
    {},
    h(
      "div",
      {},
      h("p.eyebrow", { title: report.input }, title),
      h("h1", {}, `${total > 0 ? count(total, "finding") : "Nothing to do"} in ${size}`),
      h("p.hint", {}, facts.join(" · ")),
    ),
    total > 0 && button(".primary", { onclick: () => open({}) }, "Start the review"),
  );
}

function card(kind, own, open) {
  const rules = [...groupBy(own, ruleOf)].sort(([, a], [, b]) => b.length - a.length);
  const causes = rules
    .slice(0, MOST_CAUSES)
    .map(([rule, alike]) => `${number(alike.length)} ${rule.cause.replace(/[-_]/g, " ")}`);
  return button(
    ".card",
    { "data-tone": KINDS[kind].tone, onclick: () => open({ kind }) },
    h("strong", {}, number(own.length)),
    h("b", {}, KINDS[kind].title),
    h("span.hint", {}, KINDS[kind].meaning),
    rules.length > 1 && h("span.hint.causes", {}, causes.join(" · "), rules.length > MOST_CAUSES && " …"),
  );
}

/** What needs action comes first, and what is only worth knowing takes a line. */
function kindCards(open) {
  const byKind = (some) => [...groupBy(some, (finding) => finding.kind)];
  const cards = byKind(findings.filter(needsAction)).map(([kind, own]) => card(kind, own, open));
  const notes = byKind(findings.filter((finding) => !needsAction(finding))).flatMap(([kind, own]) => {
    const link = (filter, title, size) =>
      button(
        ".link",
        { onclick: () => open({ kind: filter }), title: KINDS[kind].meaning },
        `${title} (${number(size)})`,
      );
    if (!findings.some((finding) => finding.kind === kind && needsAction(finding)))
      return link(kind, KINDS[kind].title, own.length);
    return [...groupBy(own, ruleOf)].map(([rule, alike]) =>
      link(rule.rule, `${KINDS[kind].title}, ${rule.cause}`, alike.length),
    );
  });
  return [
    cards.length > 0 && h("div.cards", {}, cards),
    notes.length > 0 && h("p.aside", {}, h("span.hint", {}, "Worth knowing, and not counted above:"), notes),
  ];
}

/** Each medium is judged by itself, so each has its own labels and map. */
function mediumPanels(open) {
  const media = [...groupBy(items, (item) => item.medium)].filter(([medium]) => medium);
  const panels = h("div.panels.medium");
  const tabs = media.map(([medium, members]) => {
    const onclick = () => {
      for (const other of tabs) other.setAttribute("aria-pressed", other === tab);
      const own = labels.filter((label) => label.medium === medium);
      const tables =
        own.length > 0 && h("div.stack", {}, labelHealth(own, members, open), confusion(own, open));
      fill(
        panels,
        tables,
        map(members, (item) => open({}, item)),
      );
    };
    const tab = button(
      "",
      { onclick },
      MEDIA[medium] ?? medium,
      " ",
      h("span.hint", {}, number(members.length)),
    );
    return tab;
  });
  tabs[0]?.click();
  return [tabs.length > 1 && h("div.tabs", { role: "group", "aria-label": "Medium" }, tabs), panels];
}

export function overview(open) {
  const notes = report.notes.map((note) => h("li", {}, note));
  return [
    headline(open),
    kindCards(open),
    mediumPanels(open),
    notes.length > 0 && section("Notes", "What the scan skipped, set aside or assumed.", h("ul", {}, notes)),
    h("p.hint", {}, `oddnote ${report.program_version} · seed ${report.seed} · ${report.input}`),
  ];
}
