// Shows what an export would change, and then has the server write it.
import { report } from "./data.js";
import { fill, h, modal } from "./dom.js";
import { count, number } from "./format.js";
import { ask } from "./server.js";
import { store } from "./verdicts.js";

const SWITCHES = {
  flags: "Where no verdict speaks, drop what is flagged, broken or repeated",
  relabel: "The same, but take a suggested label that is likelier than not",
  repair_splits: "Move items so that nothing which belongs together straddles the splits",
  exclusions: "List the dropped rows instead of the kept ones",
};

function usualName() {
  const { path = "", table_hash: isTable, parts = [] } = report.source;
  return parts.length > 1
    ? "clean"
    : `clean${(isTable && path.match(/\.(tsv|jsonl?|txt)$/i)?.[0]) || ".csv"}`;
}

function table(heads, rows) {
  const line = (tag, cells) =>
    h(
      "tr",
      {},
      cells.map((cell) => h(tag, {}, String(cell))),
    );
  return (
    rows.length > 0 &&
    h(
      "div.listing",
      {},
      h(
        "table",
        {},
        line("th", heads),
        rows.map((row) => line("td", row)),
      ),
    )
  );
}

function changes({ kept, dropped, relabelled, moved, notes, exclusions, reasons, splits }) {
  const rows = Object.values(reasons).reduce((sum, size) => sum + size, 0);
  const why = Object.entries(reasons).map(([reason, size]) => `${number(size)} by ${reason}`);
  return [
    h(
      "p.reason",
      {},
      `${count(kept, "item")} kept, ${number(dropped)} dropped, ${number(relabelled)} relabelled, ${number(moved)} moved`,
    ),
    rows > 0 &&
      h(
        "p.hint",
        {},
        `Rows that go: ${why.join(", ")}.`,
        rows > exclusions.length && ` The first ${exclusions.length}:`,
      ),
    table(["Id", "Label", "Reason"], exclusions),
    table(["Split", "Before", "After"], splits),
    notes.map((note) => h("p.hint", {}, note)),
  ];
}

export function openExport() {
  const boxes = Object.entries(SWITCHES).map(([name, text]) =>
    h("label", {}, h("input", { type: "checkbox", name }), h("span", {}, text)),
  );
  const preview = h("div.stack", { "aria-live": "polite" });
  const result = h("p", { role: "status" });
  const name = h("input", { value: usualName(), "aria-label": "File name", required: true });
  const write = h("button.primary", {}, "Write");
  const wish = () => Object.fromEntries(boxes.map(({ control }) => [control.name, control.checked]));

  let latest;
  async function show() {
    write.disabled = true;
    fill(preview, h("p.hint", {}, "Working it out…"));
    const asked = store.saved().then(() => ask("export", {}, wish()));
    latest = asked;
    const summary = await asked.catch(({ message }) => ({ error: message }));
    if (latest !== asked) return;
    fill(preview, summary.error ? h("p.alarm", {}, summary.error) : changes(summary));
    write.disabled = Boolean(summary.error);
  }
  async function onsubmit(event) {
    event.preventDefault();
    try {
      const summary = await ask("export", {}, { ...wish(), name: name.value });
      fill(preview, changes(summary));
      fill(result, "Written to ", h("code", {}, summary.file));
    } catch ({ message }) {
      fill(result, h("span.alarm", {}, `Nothing was written: ${message}.`));
    }
  }
  modal(
    "Export",
    h("div.options", { onchange: show }, boxes),
    preview,
    h("form.actions", { onsubmit }, h("span.hint", {}, `${store.state.folder}/`), name, write),
    result,
  );
  show();
}
