// Makes sure that one thing sounds at a time, and keeps its button and playhead up to date.
import { button } from "./dom.js";

const TICK = 30; // milliseconds. A timer goes on in a hidden tab, where frames do not.

let current = null;

export function stop() {
  clearInterval(current?.timer);
  current?.voice.stop();
  current?.follow(null);
  current?.control.setAttribute("aria-pressed", "false");
  current = null;
}

/**
 * Starts the voice `voiceFrom(second)`, which is `{ time(), ended(), stop() }`. `follow` hears its time as
 * it goes, and null at the end.
 */
export function play(control, voiceFrom, second, follow) {
  stop();
  const voice = voiceFrom(second);
  const tick = () => (voice.ended() ? stop() : follow(voice.time()));
  current = { control, voice, voiceFrom, follow, timer: setInterval(tick, TICK) };
  control.setAttribute("aria-pressed", "true");
  tick();
}

export function skip(seconds) {
  if (current)
    play(current.control, current.voiceFrom, Math.max(0, current.voice.time() + seconds), current.follow);
}

/** A button that calls `start`, or stops what it has started. */
export function playButton(name, start) {
  const onclick = () => (current?.control === control ? stop() : start());
  const control = button(".play", { "aria-label": `Play ${name}`, "aria-pressed": "false", onclick });
  return control;
}
