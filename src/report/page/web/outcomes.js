// What the program made of the verdicts that it knows.

/** An outcome is `{ verdict, new_label, time }`. */
export function readOutcomes({ rows, settled }) {
  return {
    byRow: new Map(rows.map(([row, verdict, new_label, time]) => [row, { verdict, new_label, time }])),
    settled: new Set(settled),
  };
}
