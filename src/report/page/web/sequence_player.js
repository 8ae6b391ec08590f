// Plays a melody or chords, and lights the symbol that sounds.
import { notesOf } from "./music.js";
import { play, playButton } from "./player.js";
import { synthVoice } from "./synth.js";

/**
 * `cellOf(index)` is the element of a symbol. The button starts from the symbol `firstIndex()`, and
 * `heard(index)` hears of each, and of undefined at the end. Tokens have no sound, and no button.
 */
export function sequencePlayer(name, sequence, cellOf, { firstIndex = () => 0, heard = () => {} } = {}) {
  if (sequence.alphabet === "tokens") return { control: null, playFrom() {} };
  let lit;
  function light(note) {
    heard(note?.index);
    const cell = note && cellOf(note.index);
    if (cell === lit) return;
    lit?.classList.remove("sounding");
    cell?.classList.add("sounding");
    const box = cell?.closest(".scroll");
    const ahead = box && cell.getBoundingClientRect().right - box.getBoundingClientRect().right;
    if (ahead > 0) box.scrollBy({ left: ahead + box.clientWidth / 2 });
    lit = cell;
  }
  function playFrom(first) {
    const notes = notesOf(sequence);
    const follow = (second) => light(second === null ? null : notes.findLast(({ start }) => start <= second));
    const from = first > 0 ? (notes.find(({ index }) => index === first)?.start ?? 0) : 0;
    play(control, (second) => synthVoice(notes, second), from, follow);
  }
  const control = playButton(name, () => playFrom(firstIndex()));
  return { control, playFrom };
}
