// Plays a sequence through Web Audio.
import { notesOf } from "./music.js";
import { play, playButton } from "./player.js";

const LOOK_AHEAD = 2; // seconds of notes that are scheduled at a time

let context;

function sound(output, pitch, start, seconds, level) {
  const oscillator = new OscillatorNode(context, {
    type: "triangle",
    frequency: 440 * 2 ** ((pitch - 69) / 12),
  });
  const envelope = new GainNode(context, { gain: 0 });
  envelope.gain.setTargetAtTime(level, start, 0.004);
  envelope.gain.setTargetAtTime(level / 3, start + 0.03, 0.25);
  envelope.gain.setTargetAtTime(0, start + 0.9 * seconds, 0.02);
  oscillator.connect(envelope).connect(output);
  oscillator.start(start);
  oscillator.stop(start + seconds + 0.2);
}

function voice(notes) {
  context ??= new AudioContext();
  const output = new GainNode(context);
  output.connect(context.destination);
  const origin = context.currentTime + 0.05;
  const elapsed = () => context.currentTime - origin;
  let scheduled = 0;
  return {
    time() {
      for (; notes[scheduled]?.start < elapsed() + LOOK_AHEAD; scheduled++) {
        const { pitches, start, seconds } = notes[scheduled];
        for (const pitch of pitches) sound(output, pitch, origin + start, seconds, 0.35 / pitches.length);
      }
      return elapsed();
    },
    ended: () => notes.length === 0 || elapsed() > notes.at(-1).start + notes.at(-1).seconds,
    stop: () => output.disconnect(),
  };
}

/** A button that plays `sequence`, and lights the element of `cells` that stands for the sounding symbol. */
export function sequenceButton(name, sequence, cells) {
  if (sequence.alphabet === "tokens") return null;
  let lit;
  const control = playButton(name, () => {
    const notes = notesOf(sequence);
    play(
      control,
      () => voice(notes),
      (second) => light(second === null ? null : notes.findLast(({ start }) => start <= second)),
    );
  });
  function light(note) {
    const cell = cells[note?.index];
    if (cell === lit) return;
    lit?.classList.remove("sounding");
    cell?.classList.add("sounding");
    const box = cell?.closest(".scroll");
    const beyond = box && cell.getBoundingClientRect().right > box.getBoundingClientRect().right;
    if (beyond) box.scrollBy({ left: box.clientWidth / 2, behavior: "smooth" });
    lit = cell;
  }
  return control;
}
