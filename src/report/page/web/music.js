// What the symbols of a sequence mean as music.
const ROOTS = ["C", "C♯", "D", "E♭", "E", "F", "F♯", "G", "A♭", "A", "B♭", "B"];
const MIDDLE_C = 60;
const SECONDS_PER_QUARTER = 0.42;
const SECONDS_PER_CHORD = 0.6;
const LONGEST_NOTE = 2; // seconds; a long rest is not worth waiting for
const WIDEST_RANGE = 19; // semitones from the first note

export function symbolName(alphabet, symbol, vocabulary) {
  if (alphabet === "melody") return symbol > 0 ? `+${symbol}` : String(symbol).replace("-", "−");
  if (alphabet === "chords") return ROOTS[symbol % 12] + (symbol >= 12 ? "m" : "");
  return vocabulary[symbol];
}

/** Steps have lost their octaves, so a line that drifts too far is folded back. */
function melody({ symbols, durations, first_pitch: first }) {
  let pitch = first;
  const notes = symbols.map((step, index) => {
    pitch += step;
    if (Math.abs(pitch - first) > WIDEST_RANGE) pitch -= 12 * Math.sign(pitch - first);
    return { index, pitches: [pitch], seconds: (durations[index] || 0.75) * SECONDS_PER_QUARTER };
  });
  return [{ index: -1, pitches: [first], seconds: 0.75 * SECONDS_PER_QUARTER }, ...notes];
}

function chords({ symbols }) {
  return symbols.map((symbol, index) => {
    const triad = [0, symbol >= 12 ? 3 : 4, 7].map((step) => MIDDLE_C + ((symbol + step) % 12));
    return { index, pitches: [MIDDLE_C - 12 + (symbol % 12), ...triad], seconds: SECONDS_PER_CHORD };
  });
}

/** The notes `{ index, pitches, start, seconds }` of a melody or of chords; `index` is that of the symbol. */
export function notesOf(sequence) {
  let start = 0;
  return (sequence.alphabet === "melody" ? melody(sequence) : chords(sequence)).map((note) => {
    const timed = { ...note, start, seconds: Math.min(note.seconds, LONGEST_NOTE) };
    start += timed.seconds;
    return timed;
  });
}
