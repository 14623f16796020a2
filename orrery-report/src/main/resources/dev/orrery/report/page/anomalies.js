// The anomalies of a history. A cycle of transactions is drawn as a ring, with the reason for each edge below it.

import { classes, el, section } from "./dom.js";
import { arrow } from "./marks.js";
import { count } from "./words.js";

const RING_WIDTH = 320;
const RING_HEIGHT = 220;
const LARGEST_RING = 8;
const MOST_REASONS = 100;

export function anomalySections(history, selected, onSelect) {
  const byIndex = new Map(history.operations.map((operation) => [operation.index, operation]));
  const drawCycle = (edges, length = edges.length) => [
    length <= LARGEST_RING && drawRing(edges, byIndex, selected, onSelect),
    el(
      "ul",
      null,
      edges
        .slice(0, MOST_REASONS)
        .map((edge) => el("li", { class: classes({ changed: edge.from === selected.index }) }, edge.why)),
    ),
    length > MOST_REASONS && el("p.faint", null, `The cycle goes on, through ${count(length, "transaction")} in all.`),
  ];
  return history.anomalies.map((anomaly) =>
    section(
      "anomaly",
      anomaly.count > 1 ? `${anomaly.type}, the first of ${count(anomaly.count)}` : anomaly.type,
      anomaly.cycle ? drawCycle(anomaly.cycle, anomaly.length) : el("p", null, anomaly.why),
      anomaly.otherCases?.map((edges) => [el("p.faint", null, "With the writes in another order:"), drawCycle(edges)]),
    ),
  );
}

function drawRing(edges, byIndex, selected, onSelect) {
  const place = (turn) => {
    const angle = (2 * Math.PI * turn) / edges.length;
    return [RING_WIDTH / 2 - 112 * Math.cos(angle), RING_HEIGHT / 2 - 88 * Math.sin(angle)];
  };
  const drawTransaction = ({ from }, turn) => {
    const operation = byIndex.get(from);
    const [x, y] = place(turn);
    const half = 4 * operation.name.length + 8;
    return el(
      "g.operation.conflict",
      { class: classes({ selected: operation === selected }), onClick: () => onSelect(operation) },
      el("rect", { x: x - half, y: y - 12, width: 2 * half, height: 24, rx: 4 }),
      el("text", { x, y: y + 4, "text-anchor": "middle" }, operation.name),
    );
  };
  return el(
    "svg.ring",
    { width: RING_WIDTH, height: RING_HEIGHT, role: "img", "aria-label": "The cycle of transactions" },
    edges.map((edge, turn) => drawDependency(edge, place(turn), place(turn + 1))),
    edges.map(drawTransaction),
  );
}

/** The arrow stops short of both boxes, and keeps to one side, so that the two of a pair stay apart. */
function drawDependency(edge, [x1, y1], [x2, y2]) {
  const length = Math.hypot(x2 - x1, y2 - y1);
  const [dx, dy] = [(x2 - x1) / length, (y2 - y1) / length];
  const at = (along, aside) => [x1 + dx * along + dy * aside, y1 + dy * along - dx * aside];
  const gap = Math.min(34, length / 3);
  const [x, y] = at(length / 2, 18 + 3 * edge.kind.length * Math.abs(dy));
  // A slight slant keeps an upright arrow from being drawn as a message to oneself.
  return [
    arrow(edge.supposed ? "held" : "selected", at(gap, 6), at(length - gap, 6.01), { arrives: true }),
    el("text", { x, y: y + 4, "text-anchor": "middle" }, edge.kind),
  ];
}
