// A log at the point where it leaves its spec.

import { button, el, row, section, table } from "./dom.js";
import { count } from "./words.js";

export function RejectionView({ rejection, onStep }) {
  const { prefix, event, fields } = rejection;
  const place = (logged) =>
    onStep && logged.step > 0
      ? button(`step ${logged.step}`, () => onStep(logged.step), { class: "link" })
      : (logged.place ?? "");
  const explained = (link) =>
    row(
      null,
      "✓",
      place(link),
      link.node ?? "",
      link.text ?? "(not logged)",
      link.actions.length ? link.actions.join(", ") : "no action",
    );
  const rejected = row({ class: "rejected" }, "✕", place(event), event.node, event.text, "nothing explains it");
  const headings = ["", "Where", "Node", "What was logged", "What the spec does"];
  const [earlier, latest] = [prefix.slice(0, -5), prefix.slice(-5)];
  return el(
    "div.sheet.rejection",
    null,
    section(
      "wide",
      `The spec explains ${count(rejection.explained)} of ${count(rejection.events, "event")}, and then this one leaves it`,
      earlier.length > 0 &&
        el(
          "details",
          null,
          el("summary", null, `${count(earlier.length)} before these`),
          table("events", headings, earlier.map(explained)),
        ),
      table("events", headings, [...latest.map(explained), rejected]),
    ),
    section(
      "why",
      "How they differ",
      fields.length > 0
        ? table(
            "fields",
            ["Field", "Logged", "In the spec"],
            fields.map((field) => row(null, field.name, el("ins", null, field.logged), field.spec)),
          )
        : el("p", null, rejection.why),
    ),
    section("state", "The spec's state at that point", el("pre", null, rejection.state)),
  );
}
