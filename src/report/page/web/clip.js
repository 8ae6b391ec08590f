// One recording on a time line: its embedded preview if it has one, or else its file.
import { embedded, fileOf } from "./data.js";
import { fill, h, placed } from "./dom.js";
import { clock } from "./format.js";
import { play, playButton } from "./player.js";
import { spectrogram } from "./spectrogram.js";

const LEAD_IN = 1.5; // seconds heard before a marked span

/** What can be played of an item. A preview that misses `span` is of no use. */
export function sourceOf(item, span) {
  const preview = embedded.previews.find(({ id }) => id === item.id);
  const covers = preview && (!span || (span[0] <= preview.range[1] + LEAD_IN && span[1] >= preview.range[0]));
  return covers ? preview : { url: fileOf(item), range: [0, item.seconds] };
}

function voice({ url, range }, second, onerror) {
  const audio = new Audio(url);
  audio.currentTime = second - range[0];
  audio.play().catch((error) => error.name !== "AbortError" && onerror());
  return {
    time: () => range[0] + audio.currentTime,
    ended: () => audio.ended || audio.error !== null,
    stop: () => audio.pause(),
  };
}

/**
 * `span` is marked, and `axis` is the stretch of the item's time that the full width shows. Clips that share
 * a `shared` object take over from each other at the same point of the width.
 */
export function clip(item, { span, tone = "red", axis, shared = {}, large = false } = {}) {
  const source = sourceOf(item, span);
  const [start, end] = source.range;
  const [from, to] = axis ?? [
    start,
    Math.max(end, large && span && span[0] >= end - LEAD_IN ? span[1] : end),
  ];
  const playhead = h("i.playhead", { hidden: true });
  const status = h("span.hint", {}, `${clock(start)} – ${clock(end)}`);

  function playFrom(wanted) {
    const second = wanted >= start && wanted < end ? wanted : start;
    const failed = () => fill(status, "The browser cannot play this file");
    play(control, () => voice(source, second, failed), follow);
  }
  function follow(second) {
    playhead.hidden = second === null;
    shared.elapsed = second === null ? undefined : second - from;
    if (second !== null) playhead.style.left = placed([second, second], [from, to]).left;
  }
  const control = playButton(item.id, () =>
    playFrom(
      shared.elapsed === undefined ? (span?.[0] ?? start) - (axis ? 0 : LEAD_IN) : from + shared.elapsed,
    ),
  );
  const onclick = (event) => {
    const { left, width } = event.currentTarget.getBoundingClientRect();
    playFrom(from + ((event.clientX - left) / width) * (to - from));
  };

  const title = span && `${clock(span[0])} – ${clock(span[1])}`;
  const line = h(
    "div.timeline",
    { onclick },
    h(
      "div.sound",
      { style: placed(source.pictured ?? source.range, [from, to]) },
      source.levels && spectrogram(source),
    ),
    span &&
      h("i.span", {
        "data-tone": tone,
        style: placed(span, [from, to]),
        role: "img",
        "aria-label": title,
        title,
      }),
    playhead,
  );
  const name = h("a", { href: fileOf(item), target: "_blank", title: item.id }, item.id);
  return h(
    large && source.levels ? "div.clip.large" : "div.clip",
    {},
    control,
    h("div.name", {}, name, status),
    line,
  );
}
