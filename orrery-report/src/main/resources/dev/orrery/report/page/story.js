// The steps and lines of log that lead from the faults to the failure, as the text of the result has them.

import { button, classes, el, section, table } from "./dom.js";
import { count, moment } from "./words.js";

export function StoryView({ story, legend, repeats, run, onStep }) {
  const row = ({ step, nanos, who, what, facts, isLog, mark }) =>
    el(
      "tr",
      { class: classes({ ground: mark === "*", fault: mark === "!", printed: isLog }) },
      el("td.sign", null, mark),
      el("td", null, run.steps[0].number <= step ? button(step, () => onStep(step), { class: "link" }) : step),
      el("td.faint", null, moment(nanos)),
      el("td", null, who),
      el("td", null, what, facts && el("span.effects", null, `  ${facts}`)),
    );
  return el(
    "div.sheet",
    null,
    section(
      "wide",
      `What led to it, of ${count(run.steps.at(-1).number, "step")}`,
      el("p.faint", null, `${legend}. A number opens its step in the diagram.`),
      el("div.overflow", null, table("story", ["", "Step", "Time", "Where", "What"], story.map(row))),
    ),
    repeats &&
      section(
        "wide",
        "What goes on while the property stays false",
        el(
          "ul.repeats",
          null,
          repeats.map((text) => el("li", null, text)),
        ),
      ),
  );
}
