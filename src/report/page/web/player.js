// Makes sure that one thing sounds at a time, and keeps its button and playhead up to date.
import { button } from "./dom.js";

let current = null;

export function stop() {
  current?.voice.stop();
  current?.follow(null);
  current?.control.setAttribute("aria-pressed", "false");
  current = null;
}

/**
 * Starts a voice, which is `{ time(), ended(), stop() }`. `follow` hears its time on every frame, and
 * null at the end.
 */
export function play(control, startVoice, follow) {
  stop();
  const playing = { control, voice: startVoice(), follow };
  current = playing;
  control.setAttribute("aria-pressed", "true");
  (function frame() {
    if (current !== playing) return;
    if (playing.voice.ended()) return stop();
    follow(playing.voice.time());
    requestAnimationFrame(frame);
  })();
}

/** A button that calls `start`, or stops what it has started. */
export function playButton(name, start) {
  const onclick = () => (current?.control === control ? stop() : start());
  const control = button(".play", { "aria-label": `Play ${name}`, "aria-pressed": "false", onclick });
  return control;
}
