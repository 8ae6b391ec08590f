// A melody, chord sheet or string of tokens, and how it lines up with the groups in question.
import { alignmentTable, mismatches, symbolCell } from "./alignment.js";
import { embedded, findLabel } from "./data.js";
import { h, section } from "./dom.js";
import { number, percent } from "./format.js";
import { pianoRoll } from "./piano_roll.js";
import { sequenceButton } from "./synth.js";

const TITLES = { melody: "This melody", chords: "These chords, as written", tokens: "These tokens" };

function strip({ alphabet, symbols }) {
  const cells = symbols.map((symbol) => symbolCell("span", alphabet, symbol));
  return [h("div.strip", {}, cells), cells];
}

function itself(sequence, alignment) {
  const [picture, cells] = sequence.alphabet === "melody" ? pianoRoll(sequence) : strip(sequence);
  const differs = alignment ? mismatches(alignment, sequence.id) : [];
  for (const [i, cell] of cells.entries()) cell.classList.toggle("differs", Boolean(differs[i]));
  const hint = differs.includes(true) && "Red marks where it differs from the first alignment's consensus.";
  const control = sequenceButton(sequence.id, sequence, cells);
  return section(TITLES[sequence.alphabet], hint, h("div.sequence", {}, control, picture));
}

function aligned(alignment, id) {
  const differs = mismatches(alignment, id);
  const agreeing = differs.filter((different) => !different).length;
  const width = alignment.consensus.filter((symbol) => symbol !== null).length;
  const covered = `${percent(agreeing / (width || 1))} of the consensus`;
  const hint =
    differs.length > 0 && `${number(agreeing)} of its ${number(differs.length)} symbols agree: ${covered}.`;
  const title = differs.length > 0 ? `Aligned with ${alignment.title}` : `Typical of ${alignment.title}`;
  const parts = differs.map((different) => h("i", { "data-tone": different ? "red" : "green" }));
  return section(title, hint, hint && h("div.agreement", {}, parts), alignmentTable(alignment, id));
}

export function sequenceEvidence(item, finding) {
  const indices =
    embedded.of_finding[finding?.index] ?? embedded.of_label[findLabel(item.label, item.medium)?.index] ?? [];
  const alignments = indices.map((index) => embedded.alignments[index]);
  const sequence = embedded.sequences.find(({ id }) => id === item.id);
  return [
    sequence && itself(sequence, alignments[0]),
    alignments.map((alignment) => aligned(alignment, item.id)),
  ];
}
