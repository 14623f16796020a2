// A snapshot as its cut across the lanes, with the messages that cross it.

import { classes, el, h, section, useMemo, useState } from "./dom.js";
import { Explorer } from "./explorer.js";
import { count } from "./words.js";

export function SnapshotView({ snapshots, step, onStep, jumps }) {
  const { run, cuts } = snapshots;
  const [name, setName] = useState(snapshots.opensAt);
  const chosen = cuts.find((cut) => cut.name === name);
  const cut = useMemo(() => crossings(run, chosen), [run, chosen]);
  const middle = (parts) =>
    parts.map((part) => part.step).sort((a, b) => a - b)[parts.length >> 1] + run.steps[0].number;
  const onChange = (event) => {
    setName(event.target.value);
    onStep(middle(cuts.find((other) => other.name === event.target.value).parts));
  };
  const options = cuts.map((other) => el("option", { value: other.name }, other.name));
  const tools = el("label", null, "Snapshot ", el("select", { value: name, onChange }, options));
  return h(
    Explorer,
    { run, step: step ?? middle(chosen.parts), onStep, jumps, cut, tools },
    contents(run, chosen, cut),
  );
}

/** Where a cut meets each lane, and which messages have one end on each side of it. */
function crossings(run, chosen) {
  const at = [];
  for (const part of chosen.parts) at[part.lane] = part.step;
  const crossing = new Map();
  run.messages.forEach((message, id) => {
    const sentInside = message.sent < at[message.from];
    const receivedInside = message.end < at[message.to];
    if (at[message.from] !== undefined && at[message.to] !== undefined && sentInside !== receivedInside)
      crossing.set(id, { ...message, backwards: receivedInside });
  });
  return { at, crossing };
}

function contents(run, chosen, cut) {
  const channels = new Map();
  const channel = ({ from, to }) => {
    const key = `${run.nodes[from]} → ${run.nodes[to]}`;
    if (!channels.has(key)) channels.set(key, { crossing: [], backwards: [], recorded: null });
    return channels.get(key);
  };
  for (const message of cut.crossing.values())
    channel(message)[message.backwards ? "backwards" : "crossing"].push(message.text);
  for (const log of chosen.channels ?? []) channel(log).recorded = log.messages ?? [];
  const busy = [...channels].filter(
    ([, { crossing, backwards, recorded }]) => crossing.length || backwards.length || recorded?.length,
  );
  const missing = run.nodes.filter((_, lane) => cut.at[lane] === undefined);
  return section(
    "cut",
    `Snapshot ${chosen.name}`,
    el(
      "p.faint",
      null,
      "The thick line is the cut: all above it is in the snapshot. A message that crosses it (drawn bold) must be recorded as in flight.",
    ),
    el("h3", null, `${count(cut.crossing.size, "message")} across the cut`),
    busy
      .map(channelLog)
      .sort((a, b) => (b.props.class.includes("wrong") ? 1 : 0) - (a.props.class.includes("wrong") ? 1 : 0)),
    el("h3", null, "Recorded states"),
    el(
      "dl",
      null,
      chosen.parts.map((part) => el("div", null, el("dt", null, run.nodes[part.lane]), el("dd", null, part.state))),
    ),
    missing.length > 0 && el("p.flag", null, `No cut was taken by ${missing.join(", ")}.`),
  );
}

function channelLog([name, { crossing, backwards, recorded }]) {
  const list = (texts) => (texts.length ? texts.join(", ") : "nothing");
  const wrong = backwards.length > 0 || (recorded !== null && list(recorded) !== list(crossing));
  const line = (term, text) => el("div", null, el("dt", null, term), el("dd", null, text));
  return el(
    "div.channel",
    { class: classes({ wrong }) },
    el("b", null, name),
    el(
      "span",
      { class: wrong ? "flag" : "faint" },
      wrong ? " ✕ wrong" : recorded ? " ✓ recorded exactly" : " not recorded yet",
    ),
    el(
      "dl",
      null,
      line("in flight", list(crossing)),
      wrong && recorded && line("recorded", list(recorded)),
      backwards.length > 0 && line("received before the cut, yet sent after it", list(backwards)),
    ),
  );
}
