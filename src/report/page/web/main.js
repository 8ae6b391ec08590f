// Starts the page and switches between its two views.
import { labelNames, title } from "./data.js";
import { byId, fill, h } from "./dom.js";
import { number } from "./format.js";
import { listenForKeys } from "./keys.js";
import { overview } from "./overview.js";
import { stop } from "./player.js";
import { findingEntries } from "./queue.js";
import { Review } from "./review.js";
import { isDecided, onVerdicts, store } from "./verdicts.js";
import { downloadVerdicts } from "./verdicts_csv.js";

const decidable = findingEntries.filter(({ item }) => item);

function show(view) {
  stop();
  for (const link of document.querySelectorAll("nav a")) {
    const current = link.hash === `#${view}`;
    link.setAttribute("aria-current", current ? "page" : "false");
    byId(link.hash.slice(1)).hidden = !current;
  }
  if (view === "review") byId("list").focus();
}

function showAddressedView() {
  show(location.hash === "#review" ? "review" : "overview");
}

/** A page inside a notebook has no address of its own to go to. */
function go(view) {
  if (location.protocol !== "about:") history.pushState(null, "", `#${view}`);
  show(view);
}

function showProgress() {
  const decided = decidable.filter(isDecided).length;
  fill(byId("progress"), decidable.length > 0 && `${number(decided)} of ${number(decidable.length)} decided`);
  byId("download").disabled = !store.hasVerdicts();
}

document.title = `${title} · oddnote`;
fill(
  byId("label-names"),
  labelNames.map((value) => h("option", { value })),
);
const review = new Review();
fill(
  byId("overview"),
  overview((filter, item) => {
    go("review");
    review.open(filter, item);
  }),
);

for (const link of document.querySelectorAll("nav a")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    go(link.hash.slice(1));
  });
}
addEventListener("popstate", showAddressedView);
byId("download").addEventListener("click", () => downloadVerdicts(store.handOver()));
onVerdicts(showProgress);
listenForKeys(review);
showProgress();
showAddressedView();
