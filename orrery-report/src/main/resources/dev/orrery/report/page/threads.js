// The order of the threads' actions that led to a failure, with a column for each thread.

import { classes, el, section, table } from "./dom.js";

const USUAL_ACTIONS = new Set(["read", "write", "call", "lock", "omitted"]);

export function ThreadsView({ threads }) {
  return el("div.sheet", null, threads.map(interleaving));
}

function interleaving({ node, threads, rows }) {
  const line = ({ place, column, kind, text }) => {
    const marks = { class: classes({ unusual: !USUAL_ACTIONS.has(kind), omitted: kind === "omitted" }) };
    const cells = threads.map((_, index) => (index === (column ?? 0) ? el("td", marks, text) : el("td", null)));
    return el("tr", null, el("td.place", null, place), cells);
  };
  return section("wide", `Threads of ${node}`, table("interleaving", ["Source", ...threads], rows.map(line)));
}
