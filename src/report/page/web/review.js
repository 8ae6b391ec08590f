// The second view: the filters, the queue, and the selected entry with its verdict.
import { findings, findingsById, groupBy, items } from "./data.js";
import { detail } from "./detail.js";
import { byId, fill, h } from "./dom.js";
import { count, labelName, number } from "./format.js";
import { stop } from "./player.js";
import { entries } from "./queue.js";
import { doubtsLabel, KINDS, kindBadge } from "./rules.js";
import { verdictBadge, verdictBar } from "./verdict_bar.js";
import { onVerdicts } from "./verdicts.js";
import { MOST_ROWS, VirtualList } from "./virtual_list.js";

function kindOptions() {
  const option = (value, title, size) => h("option", { value }, `${title} (${number(size)})`);
  const kinds = [...groupBy(findings, (finding) => finding.kind)];
  return [
    option("", "All findings", findings.length),
    kinds.map(([kind, own]) => option(kind, KINDS[kind].title, own.length)),
    option("items", "All items", items.length),
  ];
}

function row({ id, label, item, finding }) {
  const summary = finding?.reason ?? (item.note || labelName(label));
  const score = item?.score ?? null;
  const showsScore = score !== null && (!finding || doubtsLabel(finding));
  return [
    h("div", {}, h("b", {}, id || labelName(label)), showsScore && h("span.figure", {}, score.toFixed(2))),
    h(
      "div",
      {},
      finding && kindBadge(finding.kind),
      h("span.hint", {}, summary),
      verdictBadge({ item, finding }),
    ),
  ];
}

export class Review {
  #fields = byId("filters").elements;
  #entries = [];
  #list = new VirtualList(
    byId("list"),
    (index) => row(this.#entries[index]),
    (index) => this.#select(index),
  );

  constructor() {
    fill(this.#fields.kind, kindOptions());
    byId("filters").addEventListener("input", () => this.#filter());
    byId("filters").addEventListener("submit", (event) => event.preventDefault());
    onVerdicts(() => {
      this.#list.draw();
      this.#showVerdict();
    });
    this.open({ kind: findings.length > 0 ? "" : "items" });
  }

  /** Sets the filters, and selects `item` or else the first entry. */
  open({ kind = "", label = "" }, item) {
    const unremarked = item && !findingsById.has(item.id);
    byId("filters").reset();
    this.#fields.kind.value = unremarked ? "items" : kind;
    this.#fields.label.value = label;
    this.#filter(item);
  }

  move(rows) {
    const index = Math.max(0, Math.min(this.#list.selected + rows, this.#list.length - 1));
    if (index !== this.#list.selected) this.#select(index);
    byId("list").focus({ preventScroll: true });
  }

  get #entry() {
    return this.#entries[this.#list.selected];
  }

  #filter(item) {
    const { kind, label, text, open } = this.#fields;
    this.#entries = entries({ kind: kind.value, label: label.value, text: text.value, open: open.checked });
    const size = this.#entries.length;
    const cut = size > MOST_ROWS ? `first ${number(MOST_ROWS)} of ` : "";
    byId("count").textContent = cut + count(size, kind.value === "items" ? "item" : "finding");
    this.#list.resize(size);
    this.#select(
      item
        ? Math.max(
            0,
            this.#entries.findIndex((entry) => entry.item?.id === item.id),
          )
        : 0,
    );
  }

  #select(index) {
    stop();
    this.#list.select(index);
    const visit = (item) => this.open({}, item);
    const content = this.#entry
      ? detail(this.#entry, visit)
      : h("p.empty", {}, "Nothing matches these filters.");
    fill(byId("detail"), content).scrollTop = 0;
    this.#showVerdict();
  }

  #showVerdict() {
    fill(byId("verdict-bar"), this.#entry && verdictBar(this.#entry, (rows) => this.move(rows)));
  }
}
