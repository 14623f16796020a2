// Where steps lie from top to bottom: evenly in step order, or by simulated time.

import { countWhile } from "./run.js";
import { roundUp } from "./words.js";

export const ROW = 24;
export const MARGIN = 30;
const TIME_HEIGHT = 340;
/** Browsers cannot scroll much further. */
const MOST_HEIGHT = 15_000_000;
const LEAST_TICK_GAP = 56;
const CELL = 6;

/** The indices of the steps that the filters leave. */
export function shownSteps(run, hiddenLanes, hiddenTypes) {
  const shown = [];
  run.steps.forEach((step, index) => {
    const message = run.messages[step.message];
    const hidden = message
      ? hiddenTypes.has(message.type) || hiddenLanes.has(step.kind === "deliver" ? message.to : message.from)
      : step.lanes?.every((lane) => hiddenLanes.has(lane)) || (step.kind === "fire" && hiddenTypes.has(TIMERS));
    if (!hidden) shown.push(index);
  });
  return shown;
}

/** Stands among the types of message in the filter. No class can have this name. */
export const TIMERS = "(timers)";

/**
 * An axis gives y(index) for any step, shown or not, and for -1 and steps.length, which are before
 * the start and after the end.
 */
export function makeAxis(run, shown, mode, zoom) {
  return mode === "time" ? timeAxis(run, zoom) : stepAxis(run, shown, zoom);
}

export function zoomLimits(run, mode) {
  return mode === "time" ? [1, MOST_HEIGHT / TIME_HEIGHT] : [1 / 8, 3];
}

/** A short run gets more room. In time, a long one has about as much as it has in step order. */
export function firstZoom(run, mode) {
  if (mode === "time") return 2 ** Math.max(0, Math.floor(Math.log2((run.steps.length * ROW) / TIME_HEIGHT / 2)));
  return run.steps.length <= 10 ? 1.5 : 1;
}

function stepAxis(run, shown, zoom) {
  const gap = ROW * zoom;
  const height = 2 * MARGIN + Math.max(0, shown.length - 1) * gap;
  const y = (index) => {
    if (index < 0) return 0;
    if (index >= run.steps.length) return height;
    const before = countWhile(shown, (other) => other < index);
    return MARGIN + (shown[before] === index ? before : before - 0.5) * gap;
  };
  return { y, height, ticks: () => [] };
}

function timeAxis(run, zoom) {
  const start = run.steps[0].time;
  const length = Math.max(1, run.steps.at(-1).time - start);
  const scale = (TIME_HEIGHT * zoom) / length;
  const height = 2 * MARGIN + length * scale;
  const y = (index) =>
    index < 0 ? 0 : index >= run.steps.length ? height : MARGIN + (run.steps[index].time - start) * scale;
  const interval = roundUp(Math.max(1, LEAST_TICK_GAP / scale));
  const decimals = Math.max(0, 9 - Math.floor(Math.log10(interval)));
  const ticks = (top, bottom) => {
    const found = [];
    const first = Math.max(0, Math.ceil((start + (top - MARGIN) / scale) / interval));
    for (let n = first; MARGIN + (n * interval - start) * scale < Math.min(bottom, height); n++) {
      found.push({ y: MARGIN + (n * interval - start) * scale, time: n * interval, decimals });
    }
    return found;
  };
  return { y, height, ticks };
}

/**
 * The shown steps between two heights, thinned where they crowd. Of those that share a cell of one
 * lane, the one of highest rank stays. Cells are fixed, so scrolling changes no choice.
 */
export function stepsBetween(run, shown, axis, top, bottom, rank) {
  const first = countWhile(shown, (index) => axis.y(index) < Math.floor(top / CELL) * CELL);
  const end = countWhile(shown, (index) => axis.y(index) < Math.ceil(bottom / CELL) * CELL);
  const best = new Map();
  for (let i = first; i < end; i++) {
    const index = shown[i];
    const lane = run.steps[index].lanes?.[0] ?? run.nodes.length;
    const key = Math.floor(axis.y(index) / CELL) * (run.nodes.length + 1) + lane;
    if (!best.has(key) || rank(index) > rank(best.get(key))) best.set(key, index);
  }
  return [...best.values()];
}
