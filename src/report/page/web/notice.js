// A line above the page for what has gone wrong.
import { byId, fill } from "./dom.js";

/** Without a text, it takes the warning away. */
export function warn(text) {
  fill(byId("warning"), text).hidden = !text;
}
