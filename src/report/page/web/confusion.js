// Which labels are taken for which: a matrix of those most involved.
import { button, h, section } from "./dom.js";
import { percent } from "./format.js";

const MOST_LABELS = 12;

function mostConfused(labels) {
  const pairs = labels.flatMap(({ label, confused_with }) =>
    confused_with.map((other) => ({ from: label, ...other })),
  );
  pairs.sort((a, b) => b.probability - a.probability);
  const names = new Set();
  for (const { from, label } of pairs) {
    if (names.size + !names.has(from) + !names.has(label) <= MOST_LABELS) names.add(from).add(label);
  }
  return { names: [...names].sort(), largest: pairs[0]?.probability };
}

export function confusion(labels, open) {
  const { names, largest } = mostConfused(labels);
  if (names.length === 0) return null;

  function cell(from, to) {
    const confused = labels.find(({ label }) => label === from)?.confused_with;
    const share = confused?.find(({ label }) => label === to)?.probability;
    if (!share) return h(from === to ? "td.same" : "td");
    const title = `${percent(share)} of ${from} fit ${to} better`;
    const onclick = () => open({ label: from, kind: "items" });
    return h("td", { style: { "--share": share / largest } }, button("", { title, onclick }, percent(share)));
  }
  const heading = (scope, name) => h("th", { scope, title: name }, h("span", {}, name));
  const table = h(
    "table.confusion",
    {},
    h(
      "tr",
      {},
      h("td.corner"),
      names.map((name) => heading("col", name)),
    ),
    names.map((from) =>
      h(
        "tr",
        {},
        heading("row", from),
        names.map((to) => cell(from, to)),
      ),
    ),
  );
  const hint = "The share of a row's items that fit the column's label better.";
  return section("Confusion", hint, h("div.scroll", {}, table));
}
