// Lines above the page for what has gone wrong.
import { byId, fill, h } from "./dom.js";

const warnings = new Map();

/** Replaces the warning on `topic`. Without a text, it takes that away. */
export function warn(text, topic) {
  if (text === (warnings.get(topic) ?? "")) return;
  warnings.set(topic, text);
  const lines = [...warnings.values()].filter(Boolean).map((line) => h("p", {}, line));
  fill(byId("warning"), lines).hidden = lines.length === 0;
}
