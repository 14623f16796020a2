// What a search covered: its faults, the properties that it reached, and whether it was still learning.

import { el, row, section, table } from "./dom.js";
import { count, roundUp } from "./words.js";

/** New behaviour within this last share of the runs means that more runs would find more. */
const LATE = 0.1;

export function CampaignView({ campaign }) {
  const { runs, faults, actions, reached, checked, held, causes, novelty } = campaign;
  const entries = (counts) => Object.entries(counts ?? {}).sort((a, b) => b[1] - a[1]);
  const share = (number) =>
    number ? `in ${count(number, "run")} (${percent(number / runs)})` : el("b.flag", null, "✕ NEVER");
  const promises = [
    ...(held ?? []).map((name) => row(null, `✓ ${name}`, "held")),
    ...entries(checked).map(([name, number]) => row(null, name, ["checked ", share(number)])),
  ];
  return el(
    "div.sheet.campaign",
    null,
    causes && section("wide", "Failures by cause", causeTable(causes)),
    novelty &&
      section(
        "novelty",
        "Was new behaviour still appearing?",
        el("p", null, noveltyVerdict(novelty, runs)),
        novelty.length > 0 && curve(novelty, runs),
      ),
    section(
      "faults",
      "Faults injected",
      entries(faults).length ? bars(entries(faults), count) : el("p", null, "None."),
    ),
    section(
      "reached",
      "Properties reached",
      entries(reached).length
        ? bars(entries(reached), share, runs)
        : el("p", null, "The system names nothing that a run should sometimes reach."),
    ),
    promises.length > 0 && section("held", "Properties checked", el("table", null, promises)),
    entries(actions).length > 0 && section("actions", "Actions taken", bars(entries(actions), count)),
  );
}

function percent(share) {
  return share < 0.001
    ? "under 0.1%"
    : share < 1 && share > 0.999
      ? "over 99.9%"
      : `${Number((100 * share).toFixed(1))}%`;
}

function bars(entries, words, whole = entries[0][1]) {
  const bar = (number) =>
    el("div.bar", null, number > 0 && el("div", { style: { width: `${(100 * number) / whole}%` } }));
  return el(
    "table.bars",
    null,
    entries.map(([name, number]) => row(null, name, bar(number), words(number))),
  );
}

function causeTable(causes) {
  const line = (cause) =>
    row(
      null,
      el("span.flag", null, `✕ ${cause.verdict}`),
      cause.report ? el("a", { href: `./${encodeURIComponent(cause.report)}` }, cause.cause) : cause.cause,
      count(cause.failures),
      count(cause.firstRun),
      cause.steps === undefined ? "no trace" : count(cause.steps, "step"),
    );
  return table("causes", ["", "Cause", "Runs", "First in run", "Smallest trace"], causes.map(line));
}

function noveltyVerdict(points, runs) {
  const last = points.at(-1);
  if (!last) return "That is not measured where no fault is possible.";
  if (points.length === 1 && last.runs === runs) return "Too few runs to tell.";
  if (last.features >= 2 ** 20)
    return [
      el("b", null, "Yes, as far as it was counted. "),
      `Counting stopped at ${count(last.features)} distinct behaviours, by run ${count(last.runs)}.`,
    ];
  const lastOne = `The last of ${count(last.features)} distinct behaviours had shown by run ${count(last.runs)} of ${count(runs)}.`;
  if (last.runs <= runs / 2)
    return [el("b", null, "No. "), `${lastOne} Other faults or actions may show more than further runs would.`];
  if (last.runs <= runs * (1 - LATE))
    return [el("b", null, "Only rarely. "), `${lastOne} More runs may show a little more.`];
  const earlier = points.findLast((point) => point.runs <= runs * (1 - LATE)) ?? { runs: 0, features: 0 };
  const late = `${count(last.features - earlier.features)} of ${count(last.features)} distinct behaviours`;
  return [
    el("b", null, "Yes. "),
    `${late} first showed after run ${count(earlier.runs)}, so more runs would probably show more.`,
  ];
}

function curve(points, runs) {
  const [left, right, top, bottom] = [58, 520, 22, 160];
  const interval = Math.max(1, roundUp(points.at(-1).features / 4));
  const most = Math.ceil(points.at(-1).features / interval) * interval;
  const x = (number) => left + ((right - left) * number) / runs;
  const y = (features) => bottom - ((bottom - top) * features) / most;
  const multiples = (of, limit) => Array.from({ length: Math.floor(limit / of) + 1 }, (_, i) => i * of);
  const d = `M${left} ${bottom}${points.map((point) => `L${x(point.runs)} ${y(point.features)}`).join("")}H${right}`;
  return el(
    "svg.curve",
    { viewBox: "0 0 560 196", role: "img", "aria-label": "Distinct behaviours seen, against runs" },
    multiples(interval, most).map((n) =>
      el(
        "g.tick",
        null,
        el("path", { d: `M${left} ${y(n)}H${right}` }),
        el("text.faint.end", { x: left - 6, y: y(n) + 4 }, count(n)),
      ),
    ),
    multiples(Math.max(1, roundUp(runs / 5)), runs).map((n) =>
      el("text.faint.middle", { x: x(n), y: bottom + 16 }, count(n)),
    ),
    el("text.faint", { x: 0, y: 10 }, "distinct behaviours seen"),
    el("text.faint.middle", { x: (left + right) / 2, y: bottom + 32 }, "runs"),
    el("path.line", { d }),
  );
}
