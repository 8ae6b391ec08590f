// Paints a preview's spectrogram.
import { h } from "./dom.js";

const SHADES = [
  [12, 10, 32],
  [58, 22, 110],
  [140, 42, 128],
  [222, 74, 104],
  [253, 160, 108],
  [252, 250, 190],
];

const PALETTE = Array.from({ length: 256 }, (_, level) => {
  const place = (level / 256) * (SHADES.length - 1);
  const [low, high] = SHADES.slice(Math.floor(place));
  return [...low.map((value, i) => value + (high[i] - value) * (place % 1)), 255];
});

/** `levels` holds a byte for each band of each frame, in base 64, lowest band first. */
export function spectrogram({ bands, levels }) {
  const bytes = atob(levels);
  const frames = Math.floor(bytes.length / bands);
  if (!(frames > 0)) return null;
  const image = new ImageData(frames, bands);
  for (let i = 0; i < frames * bands; i++) {
    const pixel = (bands - 1 - (i % bands)) * frames + Math.floor(i / bands);
    image.data.set(PALETTE[bytes.charCodeAt(i)], 4 * pixel);
  }
  const canvas = h("canvas", { width: frames, height: bands, role: "img", "aria-label": "Spectrogram" });
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}
