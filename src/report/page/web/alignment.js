// A multiple alignment in colour. A row's cells are symbols in the group's key, or null at a gap.
import { symbolHue } from "./colours.js";
import { embedded } from "./data.js";
import { h } from "./dom.js";
import { symbolName } from "./music.js";
import { sequenceButton } from "./synth.js";

export function symbolCell(tag, alphabet, symbol) {
  return h(
    `${tag}.symbol`,
    { style: { "--hue": symbolHue(alphabet, symbol) } },
    symbolName(alphabet, symbol),
  );
}

/** For each symbol of the row `id`, whether it differs from the consensus. */
export function mismatches({ rows, consensus }, id) {
  const cells = rows.find((row) => row.id === id)?.cells ?? [];
  return cells.flatMap((symbol, column) => (symbol === null ? [] : [symbol !== consensus[column]]));
}

function line({ alphabet, consensus }, { id, shift, cells }, role) {
  const elements = cells.map((symbol, column) => {
    const cell = symbol === null ? h("td.gap") : symbolCell("td", alphabet, symbol);
    cell.classList.toggle("differs", symbol !== consensus[column]);
    return cell;
  });
  const symbols = cells.filter((symbol) => symbol !== null);
  const source = role === "consensus" ? undefined : embedded.sequences.find((sequence) => sequence.id === id);
  const sequence = { durations: [], first_pitch: 67, ...source, alphabet, symbols };
  const control = sequenceButton(
    id,
    sequence,
    elements.filter((_, column) => cells[column] !== null),
  );
  const moved =
    shift !== 0 && h("span.hint", { title: "Semitones by which it was moved" }, symbolName("melody", shift));
  const name = h("span.id", { title: id }, h("bdi", {}, id));
  return h(`tr.${role}`, {}, h("th", { scope: "row" }, h("div", {}, control, name, moved)), elements);
}

/** The row `id` comes first, straight above the consensus. */
export function alignmentTable(alignment, id) {
  const own = alignment.rows.filter((row) => row.id === id).map((row) => line(alignment, row, "subject"));
  const others = alignment.rows.filter((row) => row.id !== id).map((row) => line(alignment, row, "member"));
  const consensus =
    others.length > 1 &&
    line(alignment, { id: "Consensus", shift: 0, cells: alignment.consensus }, "consensus");
  return h("div.scroll", { tabindex: 0 }, h("table.alignment", {}, own, consensus, others));
}
