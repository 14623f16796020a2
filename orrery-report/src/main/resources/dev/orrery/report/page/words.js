// Numbers and times as people read them, the same in every locale.

export function count(number, noun) {
  const digits = number.toLocaleString("en-US");
  return noun ? `${digits} ${noun}${number === 1 ? "" : "s"}` : digits;
}

export function duration(nanos) {
  const size = Math.abs(nanos);
  const [scale, unit] =
    size >= 1e9 || size === 0 ? [1e9, "s"] : size >= 1e6 ? [1e6, "ms"] : size >= 1e3 ? [1e3, "µs"] : [1, "ns"];
  return `${Number((nanos / scale).toFixed(3))} ${unit}`;
}

/** Cut off and not rounded, as on the command line, so that the two agree. */
export function moment(nanos, decimals = 3) {
  return `${(Math.floor(nanos / 10 ** (9 - decimals)) / 10 ** decimals).toFixed(decimals)}s`;
}

export function clip(text, length) {
  return text.length <= length ? text : `${text.slice(0, Math.max(1, length - 1))}…`;
}

/** The least of 1, 2, 5, 10, 20 and so on that is no less than a number. */
export function roundUp(number) {
  const power = 10 ** Math.floor(Math.log10(number));
  return power * [1, 2, 5, 10].find((factor) => power * factor >= number);
}

/** Like clip, but it ends between two words unless that would lose most of what fits. */
export function clipWords(text, most) {
  if (text.length <= most) return text;
  const end = text.lastIndexOf(" ", most - 2);
  return end >= most / 3 ? `${text.slice(0, end)} …` : clip(text, most);
}
