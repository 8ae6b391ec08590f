// A list box that makes elements only for the rows in sight.
import { fill, h } from "./dom.js";

const ROW_HEIGHT = 58;
const SPARE_ROWS = 4;
export const MOST_ROWS = 300_000; // Firefox cannot scroll further than 17 million pixels

export class VirtualList {
  #box;
  #rows = h("div.rows", { role: "presentation" });
  #render;
  #onPick;
  length = 0;
  selected = 0;

  /** `render(index)` gives a row's content; `onPick(index)` hears of a click. */
  constructor(box, render, onPick) {
    this.#box = fill(box, this.#rows);
    this.#render = render;
    this.#onPick = onPick;
    box.addEventListener("scroll", () => this.draw());
    new ResizeObserver(() => this.draw()).observe(box);
  }

  resize(length) {
    this.length = Math.min(length, MOST_ROWS);
    this.#rows.style.height = `${this.length * ROW_HEIGHT}px`;
  }

  select(index) {
    this.selected = index;
    const top = index * ROW_HEIGHT;
    const box = this.#box;
    box.scrollTop = Math.min(top, Math.max(box.scrollTop, top + ROW_HEIGHT - box.clientHeight));
    box.setAttribute("aria-activedescendant", this.length > 0 ? `row-${index}` : "");
    this.draw();
  }

  draw() {
    const { scrollTop, clientHeight } = this.#box;
    const first = Math.max(0, Math.floor(scrollTop / ROW_HEIGHT) - SPARE_ROWS);
    const end = Math.min(this.length, Math.ceil((scrollTop + clientHeight) / ROW_HEIGHT) + SPARE_ROWS);
    fill(
      this.#rows,
      Array.from({ length: end - first }, (_, i) => this.#row(first + i)),
    );
  }

  #row(index) {
    const attributes = {
      id: `row-${index}`,
      role: "option",
      "aria-selected": String(index === this.selected),
      "aria-posinset": index + 1,
      "aria-setsize": this.length,
      style: { top: `${index * ROW_HEIGHT}px`, height: `${ROW_HEIGHT}px` },
      onclick: () => this.#onPick(index),
    };
    return h("div.row", attributes, this.#render(index));
  }
}
