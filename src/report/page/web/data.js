// The scan's result, as page_data.cpp writes it.
import { byId } from "./dom.js";

export const report = JSON.parse(byId("data").textContent);

// Items arrive column by column, which is several times smaller.
const columns = Object.entries(report.items);
export const items = report.items.id.map((_, row) => {
  const item = {};
  for (const [name, values] of columns) item[name] = values[row];
  return item;
});

export function groupBy(values, keyOf) {
  const groups = new Map();
  for (const value of values) {
    const key = keyOf(value);
    if (groups.has(key)) groups.get(key).push(value);
    else groups.set(key, [value]);
  }
  return groups;
}

const itemsById = groupBy(items, (item) => item.id);
const labelsByName = groupBy(report.labels, (label) => label.label);
const previews = new Map(report.previews.map((preview) => [preview.id, preview]));
const sequences = new Map(report.sequences.map((sequence) => [sequence.id, sequence]));

export const findingsById = groupBy(report.findings, (finding) => finding.id);
export const labelNames = [...labelsByName.keys()].filter(Boolean).sort();

/** An item with several labels has an entry for each; `label` picks one. */
export function findItem(id, label) {
  const entries = itemsById.get(id);
  return entries?.find((item) => item.label === label) ?? entries?.[0];
}

export function findLabel(name, medium) {
  return labelsByName.get(name)?.find((label) => label.medium === medium);
}

export function previewOf(item) {
  return previews.get(item.id);
}

export function sequenceOf(id) {
  return sequences.get(id);
}

/** The address of an item's file, if it has one. */
export function fileOf(item) {
  return item.file === true ? report.root + item.id.split("/").map(encodeURIComponent).join("/") : item.file;
}
