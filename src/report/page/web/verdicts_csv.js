// Writes verdicts.csv. Cells are guarded and quoted by the rule of io::TableWriter, whose reader undoes it.
import { h } from "./dom.js";

const COLUMNS = ["id", "label", "verdict", "new_label", "content", "kinds", "format", "time"];
const FORMULA = /^[' ]*(?:[=@\t\r]|[+-].*[()|!=+*&^"'<>:$@{[])/s;
const NUMBER = /^[' ]*[+-](?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?\s*$/i;

function cell(text) {
  const guarded = FORMULA.test(text) && !NUMBER.test(text) ? `'${text}` : text;
  return /[,";\t-\r]/.test(guarded) ? `"${guarded.replaceAll('"', '""')}"` : guarded;
}

export function downloadVerdicts(verdicts) {
  const rows = verdicts.map((verdict) => {
    const time = verdict.time ? new Date(verdict.time).toISOString() : "";
    return COLUMNS.map((name) => String({ ...verdict, time }[name] ?? ""));
  });
  const lines = [COLUMNS, ...rows].map((row) => `${row.map(cell).join(",")}\n`);
  const href = URL.createObjectURL(new Blob(lines, { type: "text/csv" }));
  h("a", { href, download: "verdicts.csv" }).click();
}
