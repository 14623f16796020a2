// A crash sweep or a clock sweep, as a map of points and outcomes.

import { button, choice, classes, el, row, section, table, useMemo, useState } from "./dom.js";
import { count, duration, moment } from "./words.js";

const ROWS = 150;
const MOST_TILES = 600;
const OUTCOMES = {
  error: ["!", "error"],
  violated: ["✕", "violated"],
  inconclusive: ["?", "inconclusive"],
  passed: ["✓", "passed"],
  "not run": ["·", "not run"],
};

/** The gravest outcome among some points. */
function gravest(points) {
  return (
    Object.keys(OUTCOMES).find((outcome) =>
      points.some((point) => point.cells.some((cell) => cell.outcome === outcome)),
    ) ?? "not run"
  );
}

function isFailing(point) {
  return point.cells.some((cell) => cell.failed > 0);
}

function outcomeClass(outcome) {
  return `outcome ${outcome.replace(" ", "-")}`;
}

export function SweepView({ sweep, margins }) {
  const failing = useMemo(() => sweep.points.filter(isFailing), [sweep]);
  const [scope, setScope] = useState(failing.length && sweep.points.length > 12 ? "failing" : "all");
  const [selected, setSelected] = useState(failing[0]);
  const points = scope === "all" ? sweep.points : failing;
  const [page, setPage] = useState(0);
  const choose = (point) => {
    const list = points.includes(point) ? points : sweep.points;
    setScope(list === failing ? "failing" : "all");
    setPage(Math.floor(list.indexOf(point) / ROWS));
    setSelected(point);
    requestAnimationFrame(() => document.querySelector(".points .selected")?.scrollIntoView({ block: "nearest" }));
  };
  const scopes = [
    ["failing", `${count(failing.length)} failing`],
    ["all", `All ${count(sweep.points.length, "point")}`],
  ];
  const what = sweep.kind === "crash" ? "a place where a node was crashed" : "a place where a node's clock was stepped";
  const unreached = sweep.total - sweep.points.length;
  return el(
    "div.sheet.sweep",
    null,
    section(
      "wide",
      `${count(failing.length)} of ${count(sweep.points.length, "point")} fail`,
      el(
        "p.faint",
        null,
        `Each tile is ${what}, in the order of the run.`,
        unreached > 0 && ` ${count(unreached)} more were not reached.`,
      ),
      [...Map.groupBy(sweep.points, (point) => point.node)].map(([node, own]) => strip(node, own, selected, choose)),
      el(
        "ul.legend",
        null,
        Object.entries(OUTCOMES).map(([outcome, [sign, words]]) =>
          el("li", null, el("span", { class: outcomeClass(outcome) }, sign), words),
        ),
      ),
    ),
    margins?.length > 0 && section("wide", "What each node's clock may do", marginTable(margins)),
    section(
      "wide",
      "What was tried at each point",
      el(
        "div.toolbar",
        null,
        failing.length > 0 && choice("Points", scopes, scope, (other) => (setScope(other), setPage(0))),
        pager(points.length, page, setPage),
      ),
      el(
        "div.overflow",
        null,
        table(
          "points",
          ["Node", "Point", "Time", "Where", ...sweep.columns, "What broke"],
          points.slice(page * ROWS, (page + 1) * ROWS).map((point) => pointRow(point, selected)),
        ),
      ),
    ),
  );
}

/** A node's points as tiles. Where there are very many, a tile stands for several. */
function strip(node, points, selected, onSelect) {
  const size = Math.ceil(points.length / MOST_TILES);
  const tiles = Array.from({ length: Math.ceil(points.length / size) }, (_, i) =>
    points.slice(i * size, (i + 1) * size),
  );
  const tile = (group) => {
    const outcome = gravest(group);
    const point = group.find(isFailing) ?? group[0];
    const title = `Point ${point.index}: ${point.label} (${outcome})`;
    return button(OUTCOMES[outcome][0], () => onSelect(point), {
      class: outcomeClass(outcome),
      title,
      "aria-pressed": group.includes(selected),
    });
  };
  return el(
    "div.strip",
    null,
    el("b", null, node, size > 1 && el("span.faint", null, ` ${size} to a tile`)),
    el("div", null, tiles.map(tile)),
  );
}

function pager(total, page, setPage) {
  const last = Math.min(total, (page + 1) * ROWS);
  return (
    total > ROWS && [
      el(
        "div.choice",
        null,
        button("Earlier", () => setPage(page - 1), { disabled: page === 0 }),
        button("Later", () => setPage(page + 1), { disabled: last === total }),
      ),
      `${count(page * ROWS + 1)} to ${count(last)} of ${count(total)}`,
    ]
  );
}

function pointRow(point, selected) {
  const cell = ({ outcome, runs, failed }) => [
    el("span", { class: outcomeClass(outcome), title: outcome }, OUTCOMES[outcome][0]),
    runs > 1 &&
      el("span.faint", null, failed ? ` ${count(failed)} of ${count(runs, "run")}` : ` ${count(runs, "run")}`),
  ];
  const broken = [...new Set(point.cells.map((one) => one.property).filter(Boolean))].join("; ");
  return row(
    { class: classes({ selected: point === selected }) },
    point.node,
    point.index,
    moment(point.nanos),
    point.label,
    ...point.cells.map(cell),
    broken,
  );
}

function marginTable(margins) {
  const amount = (nanos, ppm) => (nanos === undefined ? `${Math.abs(ppm) / 1e4}%` : duration(Math.abs(nanos)));
  const line = ({ node, change, holdsNanos, holdsPpm, breaks }) =>
    row(
      null,
      node,
      change,
      `✓ up to ${amount(holdsNanos, holdsPpm)}`,
      breaks ? el("span.flag", null, `✕ at ${amount(breaks.nanos, breaks.ppm)}`) : "at nothing that was tried",
      breaks?.property ?? "",
    );
  return table("margins", ["Node", "Change", "Holds", "Breaks", "What broke"], margins.map(line));
}
