// Plays notes through Web Audio.
const LOOK_AHEAD = 1.5; // seconds of notes that are scheduled at a time
const LONGEST = 8; // seconds that a note may ring
const DRUM_SECONDS = 0.2;

let context;
let noise;

function tone(pitch, type = "triangle") {
  return new OscillatorNode(context, { type, frequency: 440 * 2 ** ((pitch - 69) / 12) });
}

/** In General MIDI, the higher a drum's number the brighter it is, roughly. */
function drum(pitch, output) {
  if (!noise) {
    noise = new AudioBuffer({ length: context.sampleRate * DRUM_SECONDS, sampleRate: context.sampleRate });
    noise.copyToChannel(
      Float32Array.from({ length: noise.length }, () => 2 * Math.random() - 1),
      0,
    );
  }
  const source = pitch <= 36 ? tone(33, "sine") : new AudioBufferSourceNode(context, { buffer: noise });
  const frequency = pitch <= 36 ? 60 : [42, 44, 46].includes(pitch) || pitch >= 49 ? 8000 : 1500;
  source.connect(new BiquadFilterNode(context, { type: "bandpass", frequency })).connect(output);
  return source;
}

function sound(output, pitch, start, seconds, level, drums) {
  const envelope = new GainNode(context, { gain: 0 });
  envelope.gain.setTargetAtTime(level, start, 0.004);
  envelope.gain.setTargetAtTime(drums ? 0 : level / 3, start + 0.03, drums ? 0.04 : 0.25);
  if (!drums) envelope.gain.setTargetAtTime(0, start + 0.9 * seconds, 0.02);
  const source = drums ? drum(pitch, envelope) : tone(pitch);
  if (!drums) source.connect(envelope);
  envelope.connect(output);
  source.start(start);
  source.stop(start + (drums ? DRUM_SECONDS : seconds + 0.2));
}

/**
 * A voice for the player. `notes` are `{ pitches, start, seconds }` by their start, and may have a `level`
 * and a `part`, which is `{ drums, muted }`.
 */
export function synthVoice(notes, from) {
  context ??= new AudioContext();
  context.resume();
  const output = new DynamicsCompressorNode(context, { threshold: -10, knee: 6 });
  output.connect(context.destination);
  const origin = context.currentTime + 0.04 - from;
  const elapsed = () => Math.max(from, context.currentTime - origin);
  const end = notes.reduce(
    (latest, { start, seconds }) => Math.max(latest, start + Math.min(seconds, LONGEST)),
    0,
  );
  let next = notes.findIndex(({ start }) => start >= from - 0.01);
  return {
    time() {
      for (; notes[next]?.start < elapsed() + LOOK_AHEAD; next++) {
        const { pitches, start, seconds, level = 0.35, part } = notes[next];
        const when = Math.max(origin + start, context.currentTime);
        for (const pitch of part?.muted ? [] : pitches)
          sound(output, pitch, when, Math.min(seconds, LONGEST), level / pitches.length, part?.drums);
      }
      return elapsed();
    },
    ended: () => elapsed() >= end,
    stop: () => output.disconnect(),
  };
}
