// Writes verdicts.csv. Cells are guarded and quoted by the rule of io::TableWriter, whose reader undoes it.
import { h } from "./dom.js";
import { allVerdicts, markDownloaded } from "./verdicts.js";

const COLUMNS = ["id", "label", "verdict", "new_label", "content", "kinds", "format"];
const FORMAT = "1";
const FORMULA = /^[' ]*(?:[=@\t\r]|[+-].*[()|!=+*&^"'<>:$@{[])/s;

function cell(text) {
  const guarded = FORMULA.test(text) ? `'${text}` : text;
  return /[,";\t-\r]/.test(guarded) ? `"${guarded.replaceAll('"', '""')}"` : guarded;
}

export function downloadVerdicts() {
  const rows = allVerdicts().map((verdict) => COLUMNS.map((name) => ({ ...verdict, format: FORMAT })[name]));
  const lines = [COLUMNS, ...rows].map((row) => `${row.map(cell).join(",")}\n`);
  const href = URL.createObjectURL(new Blob(lines, { type: "text/csv" }));
  h("a", { href, download: "verdicts.csv" }).click();
  markDownloaded();
}
