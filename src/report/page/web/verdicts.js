// A person's decisions: those that the scan was given, overlaid with those made in this browser.
//
// Each decision has a storage key of its own, so two tabs never overwrite each other. A decision wins over
// a given verdict, unless it has been downloaded and the given one has been edited since.
import { findingsById, report } from "./data.js";
import { byId } from "./dom.js";

const PREFIX = `oddnote/${report.collection}/`;
const keyOf = ({ id, label }) => PREFIX + JSON.stringify([id, label]);
const given = new Map(report.verdicts.map((verdict) => [keyOf(verdict), verdict]));
const decisions = new Map(); // key to { verdict, replaces, downloaded, time }
const listeners = [];

function withStorage(action) {
  try {
    action(localStorage);
  } catch {
    byId("unsaved").hidden = false;
  }
}

function load(storage) {
  decisions.clear();
  for (const key of Object.keys(storage).filter((name) => name.startsWith(PREFIX))) {
    const decision = JSON.parse(storage.getItem(key));
    const edited = given.has(key) && JSON.stringify(given.get(key)) !== decision.replaces;
    if (!(decision.downloaded && edited)) decisions.set(key, decision);
  }
}

function store(key, decision) {
  decisions.set(key, decision);
  withStorage((storage) => storage.setItem(key, JSON.stringify(decision)));
}

function announce() {
  for (const listener of listeners) listener();
}

export function onVerdicts(listener) {
  listeners.push(listener);
}

/** The verdict that holds for an item as it is now. */
export function verdictOn(item) {
  const verdict = item && (decisions.get(keyOf(item))?.verdict ?? given.get(keyOf(item)));
  return verdict && (!verdict.content || verdict.content === item.content) ? verdict : undefined;
}

/** The kinds of finding that a verdict settles: those that its author saw, now or in an earlier scan. */
function settledKinds(item) {
  const earlier = verdictOn(item);
  if (earlier?.verdict === "keep" && !earlier.kinds) return ""; // it settles all already
  const seen = findingsById.get(item.id)?.map(({ kind }) => kind) ?? ["mislabel", "outlier"];
  return [...new Set([...(earlier?.kinds.split(" ") ?? []), ...seen])].filter(Boolean).join(" ");
}

/** `action` is keep, drop or relabel. */
export function decide(item, action, newLabel = "") {
  const { id, label, content } = item;
  const key = keyOf(item);
  const verdict = { id, label, verdict: action, new_label: newLabel, content, kinds: settledKinds(item) };
  store(key, { verdict, replaces: JSON.stringify(given.get(key)), downloaded: false, time: Date.now() });
  announce();
}

/** Whether a verdict speaks to a finding. A `keep` from before the finding arose does not. */
export function isDecided({ item, finding }) {
  const verdict = verdictOn(item);
  if (!verdict || verdict.verdict === "drop" || !verdict.kinds || !finding) return Boolean(verdict);
  return verdict.kinds.split(" ").includes(finding.kind);
}

/** A verdict that a scan was given stays in its folder, so it can be replaced but not undone. */
export function canUndo(item) {
  return decisions.has(keyOf(item));
}

export function undo(item) {
  decisions.delete(keyOf(item));
  withStorage((storage) => storage.removeItem(keyOf(item)));
  announce();
}

/** Oldest first. */
export function allVerdicts() {
  const old = [...given].filter(([key]) => !decisions.has(key)).map(([, verdict]) => verdict);
  const made = [...decisions.values()].sort((a, b) => a.time - b.time);
  return old.concat(made.map((decision) => decision.verdict));
}

export function markDownloaded() {
  for (const [key, decision] of decisions) store(key, { ...decision, downloaded: true });
}

withStorage(load);
addEventListener("storage", () => {
  withStorage(load);
  announce();
});
