// A scatter plot of one medium, which keeps neighbours together but not distances.
import { labelColour } from "./colours.js";
import { groupBy } from "./data.js";
import { fill, h, section } from "./dom.js";
import { labelName } from "./format.js";

const WIDTH = 1200;
const HEIGHT = 720;
const MARGIN = 30;
const REACH = 24; // how near the pointer must be to a dot
const RING = "#e5484d";

function scale(values, size) {
  const low = values.reduce((a, b) => Math.min(a, b));
  const range = values.reduce((a, b) => Math.max(a, b)) - low;
  return values.map((value) => MARGIN + (range > 0 ? (value - low) / range : 0.5) * (size - 2 * MARGIN));
}

function draw(context, dots, ringed) {
  const radius = Math.min(9, Math.max(1.2, 160 / Math.sqrt(dots.length)));
  const circle = ({ x, y }, size) => {
    context.beginPath();
    context.arc(x, y, size, 0, 2 * Math.PI);
  };
  context.globalAlpha = 0.85;
  for (const group of groupBy(dots, ({ item }) => item.label).values()) {
    context.fillStyle = labelColour(group[0].item);
    for (const dot of group) {
      if (radius < 2) {
        context.fillRect(dot.x - radius, dot.y - radius, 2 * radius, 2 * radius); // several times faster
      } else {
        circle(dot, radius);
        context.fill();
      }
    }
  }
  Object.assign(context, { globalAlpha: 1, strokeStyle: RING, lineWidth: radius < 2 ? 1 : 3 });
  for (const dot of dots.filter(({ item }) => ringed(item))) {
    circle(dot, radius < 2 ? 4 : radius + 7);
    context.stroke();
  }
}

function nearest(dots, event) {
  const zoom = WIDTH / event.target.clientWidth;
  const [x, y] = [event.offsetX * zoom, event.offsetY * zoom];
  let [best, least] = [undefined, REACH ** 2];
  for (const dot of dots) {
    const distance = (dot.x - x) ** 2 + (dot.y - y) ** 2;
    if (distance < least) [best, least] = [dot.item, distance];
  }
  return best;
}

/** `visit(item)` hears of a click. The rings are round `subject` if there is one, or else round flagged items. */
export function map(items, visit, subject) {
  const located = items.filter((item) => item.position);
  if (located.length === 0) return null;
  const xs = scale(
    located.map((item) => item.position[0]),
    WIDTH,
  );
  const ys = scale(
    located.map((item) => item.position[1]),
    HEIGHT,
  );
  const dots = located.map((item, i) => ({ item, x: xs[i], y: ys[i] }));

  const caption = h("p.caption");
  const canvas = h("canvas.map", {
    width: WIDTH,
    height: HEIGHT,
    role: "img",
    "aria-label": "Map of the items, coloured by label",
    onpointermove: (event) => {
      const item = nearest(dots, event);
      canvas.style.cursor = item ? "pointer" : "";
      fill(caption, item && `${item.id} · ${labelName(item.label)}`);
    },
    onclick: (event) => {
      const item = nearest(dots, event);
      if (item) visit(item);
    },
  });
  draw(canvas.getContext("2d"), dots, (item) => (subject ? item === subject : item.flagged));
  const ring = subject ? "this item" : "an item that does not fit its label";
  return section(
    "Map",
    `Items lie beside those that they resemble, as far as a plane allows. The axes, and the distances between clusters, mean nothing. A ring marks ${ring}.`,
    canvas,
    caption,
  );
}
