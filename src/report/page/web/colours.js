// Hues, in degrees, for labels and symbols.
import { groupBy, labels } from "./data.js";

const GOLDEN_ANGLE = 137.508; // keeps any number of consecutive hues far apart
const BLUE = 250;
const ORANGE = 60;

const labelPlaces = new Map(
  [...groupBy(labels, (label) => label.medium)].map(([medium, own]) => [
    medium,
    new Map(own.map(({ label }, i) => [label, i])),
  ]),
);

export function nthColour(n) {
  return `oklch(0.68 0.14 ${(BLUE + n * GOLDEN_ANGLE) % 360})`;
}

export function labelColour({ label, medium }) {
  return nthColour(labelPlaces.get(medium)?.get(label) ?? 0);
}

/** Rising steps are warm and falling ones cool; chords go round the circle of fifths, relatives side by side. */
export function symbolHue(medium, symbol) {
  if (medium === "melody")
    return symbol === 0 ? 150 : symbol > 0 ? ORANGE + 50 - 6 * symbol : BLUE - 40 - 9 * symbol;
  if (medium === "tokens") return (symbol * GOLDEN_ANGLE) % 360;
  const minor = symbol >= 12;
  return (BLUE + (((symbol + (minor ? 3 : 0)) * 7) % 12) * 90 + (minor ? 35 : 0)) % 360;
}
