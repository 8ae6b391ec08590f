// A melody as bars of pitch over time.
import { h, placed } from "./dom.js";
import { notesOf } from "./music.js";

/** The roll, and the bar of each symbol. */
export function pianoRoll(sequence) {
  const notes = notesOf(sequence);
  const pitches = notes.map((note) => note.pitches[0]);
  const [low, high] = [Math.min(...pitches), Math.max(...pitches)];
  const axis = [0, notes.at(-1).start + notes.at(-1).seconds];
  const bars = notes.map(({ start, seconds }, i) => {
    const top = `${(92 * (high - pitches[i])) / (high - low || 1)}%`;
    return h("i", { style: { ...placed([start, start + seconds], axis), top } });
  });
  const style = { "min-width": `${5 * notes.length}px` };
  const roll = h("div.roll", { role: "img", "aria-label": "Piano roll", style }, bars);
  return [h("div.scroll", {}, roll), bars.slice(1)];
}
