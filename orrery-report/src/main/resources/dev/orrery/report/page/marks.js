// The shapes of the diagram. Each kind differs in form, so that none is known by colour alone.

import { classes, el } from "./dom.js";
import { countWhile } from "./run.js";

const CLEARANCE = 8;
const BOWS = [0, 6, -6, 12, -12, 18, -18, 27, -27];
const CROSS = "M-4.5-4.5 4.5 4.5M4.5-4.5-4.5 4.5";
const DOT = "M-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0";
const RING = "M-7 0a7 7 0 1 0 14 0a7 7 0 1 0-14 0";

/** For each shape, its outline and what is drawn inside it. */
const SHAPES = {
  dot: [DOT],
  timer: ["M0-6 6 0 0 6-6 0Z"],
  action: ["M-4.5-4.5h9v9h-9Z"],
  record: ["M-4.5-4.5h9v9h-9Z"],
  start: ["M-6-5h12L0 6Z"],
  crash: ["M-8-8h16v16h-16Z", CROSS],
  pause: [RING, "M-2-3.5v7M2-3.5v7"],
  resume: [RING, "M-2-3.5 3.5 0-2 3.5Z"],
  clock: [RING, "M0-4.5V0h4"],
  fault: ["M0-8 8.5 7h-17Z", "M0-3v4.5M0 3.5v1.5"],
};

const SHAPE_OF_KIND = {
  deliver: "dot",
  fire: "timer",
  act: "action",
  scripted: "action",
  record: "record",
  boot: "start",
  start: "start",
  pause: "pause",
  resume: "resume",
  stepClock: "clock",
  drift: "clock",
  advance: "clock",
};

export function shapeOf(step, lane) {
  if (step.down?.includes(lane)) return "crash";
  if (step.clockSteps) return "clock";
  return SHAPE_OF_KIND[step.kind] ?? (step.fault ? "fault" : "dot");
}

export function mark(shape, x, y, attributes) {
  const [outline, inside] = SHAPES[shape];
  return el(
    `g.mark.${shape}`,
    { transform: `translate(${x} ${y})`, ...attributes },
    el("path.outline", { d: outline }),
    inside && el("path.inside", { d: inside }),
  );
}

/** How a message is drawn: by its fate, and then by what was unusual about it. */
export function styleOf(message) {
  if (message.fate !== "delivered") return message.fate === "flying" && message.held ? "held" : message.fate;
  return message.copy ? "copy" : message.held ? "held" : "delivered";
}

/** An arrow. One that does not arrive ends in a cross if it was lost, and else in a ring. `bow` bends it down. */
export function arrow(style, [x1, y1], [x2, y2], { arrives, bow = 0, ...attributes }) {
  const toItself = x1 === x2;
  const [x, y] = [(x1 + x2) / 2, (y1 + y2) / 2 + 2 * bow];
  const angle = toItself ? 160 : (Math.atan2(y2 - y, x2 - x) * 180) / Math.PI;
  const d = `M${x1} ${y1}${toItself ? `C${x1 + 34} ${y1} ${x1 + 34} ${y2 - 10}` : `Q${x} ${y}`} ${x2} ${y2}`;
  const head = "M-4 0-13-4-13 4Z" + (style === "copy" ? "M-12 0-21-4-21 4Z" : "");
  const tip = arrives
    ? el("path.head", { d: head, transform: `translate(${x2} ${y2}) rotate(${angle})` })
    : el("path.tip", { d: style === "lost" ? CROSS : DOT, transform: `translate(${x2} ${y2})` });
  return el(`g.arrow.${style}`, attributes, el("path.line", { d }), tip);
}

/**
 * How far to bend an arrow so that it misses the marks on the lanes that it crosses. One that ran through a mark would
 * read as two messages.
 */
export function bowAround([x1, y1], [x2, y2], marksByX) {
  const crossed = [...marksByX].filter(([x]) => (x - x1) * (x - x2) < 0);
  const clearance = (bow) => {
    let least = CLEARANCE;
    for (const [x, ys] of crossed) {
      const t = (x - x1) / (x2 - x1);
      const y = y1 + t * (y2 - y1) + 4 * t * (1 - t) * bow;
      const stretch = Math.hypot(1, (y2 - y1 + 4 * (1 - 2 * t) * bow) / (x2 - x1));
      const next = countWhile(ys, (other) => other < y);
      for (const near of ys.slice(Math.max(0, next - 1), next + 1))
        least = Math.min(least, Math.abs(near - y) / stretch);
    }
    return least;
  };
  if (clearance(0) >= CLEARANCE) return 0;
  return BOWS.map((bow) => [bow, clearance(bow)]).reduce((best, other) => (other[1] > best[1] ? other : best))[0];
}

/** The hatching of bands, defined once for the whole page. */
export function patterns() {
  const pattern = (id, angle) =>
    el(
      "pattern",
      { id, width: 9, height: 9, patternUnits: "userSpaceOnUse", patternTransform: `rotate(${angle})` },
      el(`rect.wash.${id}`, { width: 9, height: 9 }),
      el(`path.hatch.${id}`, { d: "M0 0v9" }),
    );
  return el("svg.patterns", { "aria-hidden": true }, el("defs", null, pattern("cut", 45), pattern("clog", 90)));
}

const KEY = [
  ["delivered", "message"],
  ["lost", "lost"],
  ["copy", "duplicate"],
  ["held", "held up"],
  ["flying", "never arrives in this trace"],
  ["action", "action"],
  ["record", "recording"],
  ["timer", "timer"],
  ["start", "start"],
  ["crash", "goes down"],
  ["pause", "pause"],
  ["clock", "clock changes"],
  ["fault", "other fault"],
  ["cut", "partition"],
  ["clog", "clogged link"],
];

/** The key to those shapes that a run has. */
export function legend(run) {
  const used = new Set([...run.messages.map(styleOf), ...run.spans.map((span) => span.kind)]);
  for (const step of run.steps) if (step.lanes) used.add(shapeOf(step, step.down?.[0]));
  const sample = (name) => {
    if (SHAPES[name])
      return mark(name, 10, 9, { class: classes({ faulty: ["crash", "pause", "clock", "fault"].includes(name) }) });
    if (name === "cut" || name === "clog") return el(`rect.band.${name}`, { x: 1, y: 2, width: 36, height: 14 });
    return arrow(name, [1, 9], [name === "lost" || name === "flying" ? 32 : 41, 9], {
      arrives: name !== "lost" && name !== "flying",
    });
  };
  const item = ([name, words]) =>
    el("li", null, el("svg", { width: SHAPES[name] ? 20 : 38, height: 18 }, sample(name)), words);
  return el("ul.legend", { "aria-label": "Key" }, KEY.filter(([name]) => used.has(name)).map(item));
}
