// A history as a timeline: a row for each client, and a bar from each call to its answer.

import { anomalySections } from "./anomalies.js";
import { button, choice, classes, el, section, useKeys, useLayoutEffect, useMemo, useRef, useViewport } from "./dom.js";
import { clip, count } from "./words.js";

const TRACK = 36;
const BAR = 24;
const EVENT_GAP = 14;
const LONGEST_LABEL = 44;
const ENDINGS = {
  done: "It took effect once, between its call and its answer.",
  failed: "It failed, and never took effect.",
  unknown: "It had no answer, so it may take effect at any later time, or never.",
};

export function HistoryView({ history, onStep, place, onPlace }) {
  const all = history.operations;
  const conflict = useMemo(() => all.filter((operation) => operation.role === "conflict"), [all]);
  const usual = conflict.at(-1) ?? all[0];
  const selected = all.find((operation) => operation.index === place.operation) ?? usual;
  // What is selected is always drawn.
  const scope = place.scope !== "all" && conflict.length > 0 && selected.role ? "culprits" : "all";
  const setSelected = (operation, how) =>
    onPlace({ operation: operation.index, scope: scope === "all" ? scope : "" }, how);
  const setScope = (other) =>
    onPlace(other === "all" ? { scope: other } : { scope: "", operation: (selected.role ? selected : usual).index });
  const operations = useMemo(() => (scope === "all" ? all : all.filter((operation) => operation.role)), [all, scope]);
  const timeline = useMemo(() => layOut(operations), [operations]);
  const scroller = useRef();
  const [viewport, measure] = useViewport(scroller);
  useLayoutEffect(() => {
    reveal(
      scroller.current,
      timeline,
      timeline.bars.find((bar) => bar.operation === selected),
    );
    measure();
  }, [timeline, selected]);
  const move = (by) =>
    setSelected(operations[Math.min(Math.max(operations.indexOf(selected) + by, 0), operations.length - 1)], {
      small: true,
    });
  useKeys({ ArrowRight: () => move(1), ArrowDown: () => move(1), ArrowLeft: () => move(-1), ArrowUp: () => move(-1) });

  const scopes = [
    ["culprits", "Those that matter"],
    ["all", `All ${count(all.length, "operation")}`],
  ];
  const size = {
    width: `${Math.max(timeline.width, viewport.width)}px`,
    height: `${Math.max(timeline.height, viewport.height)}px`,
  };
  return el(
    "div.explorer.history",
    null,
    el(
      "div.toolbar",
      null,
      conflict.length > 0 && choice("Operations", scopes, scope, setScope),
      el("span.faint.hint", null, "Time runs to the right, not to scale. Click an operation, or use ← →"),
    ),
    history.total > all.length &&
      el(
        "p.notice",
        null,
        `This is too long to show whole. These are ${count(all.length)} of its ${count(history.total, "operation")}.`,
      ),
    el(
      "div.picture",
      null,
      el(
        "div.frame",
        null,
        el(
          "div.scroller",
          { ref: scroller, tabIndex: 0 },
          el("div", { style: size }, drawTimeline(timeline, viewport, selected, setSelected)),
        ),
      ),
      historyKey(conflict.length > 0, history.anomalies),
    ),
    el(
      "aside.inspector",
      null,
      operationSummary(selected, onStep),
      history.anomalies
        ? anomalySections(history, selected, setSelected)
        : conflict.length > 0 && conflictList(history, conflict, selected, setSelected),
    ),
  );
}

function labelOf(operation) {
  const prefix = (operation.role === "conflict" ? "✕ " : "") + (operation.name ? `${operation.name} ` : "");
  const key = operation.key === undefined ? "" : `${operation.key}: `;
  return prefix + clip(key + operation.text, LONGEST_LABEL) + (operation.ending === "unknown" ? " ?" : "");
}

/** Calls and answers keep their order, and are spread just enough for each bar to hold its label. */
function layOut(operations) {
  const processes = [...new Set(operations.map((operation) => operation.process))].sort((a, b) =>
    a.localeCompare(b, "en", { numeric: true }),
  );
  const names = processes.map((process) => clip(/^\d+$/.test(process) ? `process ${process}` : process, 24));
  const gutter = 20 + 7.5 * names.reduce((longest, name) => Math.max(longest, name.length), 0);
  const tracks = new Map(processes.map((process, track) => [process, track]));
  const bars = operations.map((operation) => ({
    operation,
    label: labelOf(operation),
    y: 22 + tracks.get(operation.process) * TRACK,
  }));
  const events = bars.flatMap((bar) => [
    { bar, at: bar.operation.invoked },
    { bar, at: bar.operation.ended ?? bar.operation.invoked + 0.5, ends: true },
  ]);
  let x = gutter;
  for (const { bar, ends } of events.sort((a, b) => a.at - b.at)) {
    x = ends ? Math.max(x + EVENT_GAP, bar.left + 7.3 * bar.label.length + 16) : x + EVENT_GAP;
    bar[ends ? "right" : "left"] = x;
  }
  return { bars, names, gutter, width: x + 60, height: 40 + processes.length * TRACK };
}

function reveal(element, timeline, bar) {
  if (
    bar &&
    (bar.left < element.scrollLeft + timeline.gutter || bar.right > element.scrollLeft + element.clientWidth)
  ) {
    element.scrollLeft = Math.min(bar.right + 60 - element.clientWidth, bar.left - timeline.gutter - EVENT_GAP);
  }
  if (bar && (bar.y < element.scrollTop || bar.y + BAR > element.scrollTop + element.clientHeight))
    element.scrollTop = bar.y - element.clientHeight / 2;
}

function drawTimeline({ bars, names, gutter }, viewport, selected, onSelect) {
  const { left, top, width, height } = viewport;
  const isLevel = (y) => y > top - TRACK && y < top + height;
  const reaches = (bar) => bar.right > left || bar.operation.ending === "unknown";
  const inSight = bars.filter((bar) => bar.left < left + width && reaches(bar) && isLevel(bar.y));
  const tracks = names.map((name, track) => ({ name, y: 22 + track * TRACK + BAR / 2 })).filter(({ y }) => isLevel(y));
  const chosen = inSight.find((bar) => bar.operation === selected);
  const edges = chosen ? [chosen.left, ...(selected.ending === "unknown" ? [] : [chosen.right])] : [];
  return el(
    "svg.timeline",
    { width, height },
    tracks.map(({ y }) => el("path.track", { d: `M0 ${y - top}H${width}` })),
    el("path.guide", { d: edges.map((x) => `M${x - left} 0V${height}`).join("") }),
    el(
      "g",
      null,
      inSight.map((bar) => drawBar(bar, viewport, gutter, bar.operation === selected, onSelect)),
    ),
    el(
      "g.head",
      null,
      el("rect", { width: gutter - 6, height }),
      tracks.map(({ name, y }) => el("text.process", { x: 8, y: y - top + 4 }, name)),
    ),
  );
}

function drawBar({ operation, label, left, right, y }, viewport, gutter, selected, onSelect) {
  const x = Math.max(left - viewport.left, -10);
  const end = Math.min(right - viewport.left, viewport.width + 10);
  const top = y - viewport.top;
  const labelX = Math.min(Math.max(x, gutter - 6), right - viewport.left - 7.3 * label.length - 16) + 8;
  return el(
    `g.operation.${operation.ending}`,
    {
      key: operation.index,
      class: classes({ [operation.role ?? "plain"]: true, selected }),
      onClick: () => onSelect(operation),
    },
    operation.ending === "unknown" && el("path.tail", { d: `M${end} ${top + BAR + 3}H${viewport.width}` }),
    end > x && el("rect", { x, y: top, width: end - x, height: BAR, rx: 4 }),
    el("text", { x: labelX, y: top + 16 }, label),
  );
}

function historyKey(hasConflict, anomalies) {
  const item = (name, words) =>
    el(
      "li",
      null,
      el(
        "svg",
        { width: 32, height: 18 },
        el(`g.operation.${name}`, null, el("rect", { x: 2, y: 2, width: 28, height: 14, rx: 3 })),
      ),
      words,
    );
  return el(
    "ul.legend",
    { "aria-label": "Key" },
    hasConflict && item("conflict", anomalies ? "✕ part of an anomaly" : "✕ cannot be ordered"),
    hasConflict && !anomalies && item("context", "helps to see why"),
    item("plain", "from call to answer"),
    item("unknown", "? no answer: may take effect later, or never"),
    el("li", null, el("s", null, "failed")),
  );
}

function operationSummary(operation, onStep) {
  return el(
    "section.summary",
    { "aria-live": "polite" },
    el("h2", null, `Operation of ${/^\d+$/.test(operation.process) ? "process " : ""}${operation.process}`),
    el("p.phrase", null, operation.key !== undefined && `${operation.key}: `, operation.text),
    el("p.faint", null, ENDINGS[operation.ending]),
    el(
      "p.faint",
      null,
      `Called at position ${operation.invoked}`,
      operation.ended !== undefined && `, answered at ${operation.ended}`,
      ".",
    ),
    operation.step !== undefined &&
      button(`Show its call, step ${operation.step}, in the diagram`, () => onStep(operation.step), { class: "link" }),
  );
}

function conflictList(history, conflict, selected, onSelect) {
  const item = (operation) =>
    el(
      "li",
      { class: classes({ changed: operation === selected }) },
      button(`✕ ${operation.text}`, () => onSelect(operation), { class: "link" }),
    );
  return section(
    "conflict",
    conflict.length === 1 ? "No order allows this operation" : `No order allows these ${count(conflict.length)}`,
    el(
      "p.faint",
      null,
      "Each operation must seem to happen at one moment within its bar. No choice of moments gives these answers.",
    ),
    el("ul", null, conflict.slice(-100).map(item)),
    el("p", null, history.why),
  );
}
