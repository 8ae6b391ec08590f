// The bar's own buttons: a download without a server, and a rescan and an export with one.
import { embedded } from "./data.js";
import { button, byId, fill, h } from "./dom.js";
import { openExport } from "./export_dialog.js";
import { number } from "./format.js";
import { warn } from "./notice.js";
import { findingEntries } from "./queue.js";
import { needsAction } from "./rules.js";
import { isDecided, onVerdicts, store } from "./verdicts.js";
import { downloadVerdicts } from "./verdicts_csv.js";

const decidable = findingEntries.filter(({ id, item, finding }) => needsAction(finding) && (item || !id));

function showProgress() {
  const decided = decidable.filter(isDecided).length;
  fill(byId("progress"), decidable.length > 0 && `${number(decided)} of ${number(decidable.length)} decided`);
}

function downloadTools() {
  const download = button(
    ".primary",
    { onclick: () => downloadVerdicts(store.handOver()) },
    "Download verdicts",
  );
  fill(byId("tools"), download);
  return () => {
    download.disabled = !store.hasVerdicts();
  };
}

function serverTools() {
  const failed = (message) => warn(message && `The rescan failed: ${message}`, "rescan");
  const onclick = () => store.rescan(store.state.rescan.running).catch(({ message }) => failed(message));
  const rescan = button("", { onclick });
  const stage = h("span.hint", { role: "status" });
  const bar = h("progress", { hidden: true, "aria-label": "Rescan" });
  fill(byId("tools"), stage, bar, rescan, button(".primary", { onclick: openExport }, "Export…"));
  return () => {
    const { possible, running, done, total, error = "", ...rest } = store.state.rescan;
    fill(rescan, running ? "Cancel" : "Rescan").disabled = !possible;
    rescan.title = possible
      ? "Scan again with the verdicts so far"
      : "The collection was handed over in memory";
    fill(stage, running && rest.stage, running && total > 0 && ` ${number(done)} of ${number(total)}`);
    bar.hidden = !running;
    if (total > 0) bar.value = done / total;
    else bar.removeAttribute("value");
    failed(error);
  };
}

export function startToolbar() {
  for (const update of [showProgress, embedded ? downloadTools() : serverTools()]) {
    onVerdicts(update);
    update();
  }
}
