// The first screen: what broke, which faults it took, and how to run it again.

import { button, el, h, section, useState } from "./dom.js";

const FEW_PARAMETERS = 3;
const SIGNS = { passed: "✓", violated: "✕", inconclusive: "?", error: "!" };

export function Header({ page, onStep }) {
  const { verdict, run } = page;
  const link = (step) =>
    run?.steps[0].number <= step ? button(`step ${step}`, () => onStep(step), { class: "link" }) : `step ${step}`;
  const list = (pointers) =>
    pointers &&
    el(
      "ul",
      null,
      pointers.map(({ step, text }) => el("li", null, step !== undefined && [link(step), " "], text)),
    );
  const card = (name, title, ...children) =>
    section(`card.${name}`, title, el("div.body", { tabIndex: 0 }, ...children));
  const noFaults = verdict === "violated" ? "None. This order of events is enough." : "None.";
  return el(
    "header",
    null,
    el("h1", null, verdict && [el(`span.verdict.${verdict}`, null, `${SIGNS[verdict]} ${verdict}`), " "], page.title),
    facts(page),
    el(
      "div.cards",
      null,
      (page.reason || page.story || page.pointers) &&
        card(
          "why",
          verdict === "violated" ? "What broke" : "Why",
          story(page.story),
          list(page.pointers),
          reason(page.reason),
        ),
      run && card("faults", page.shrunk ? "Faults that mattered" : "Faults", list(page.faults) ?? noFaults),
      page.replay &&
        card(
          "replay",
          [run ? "Replay" : "Run it again", h(Copy, { text: page.replay })],
          el("code", null, page.replay),
        ),
    ),
  );
}

function facts({ facts = [], parameters = [] }) {
  const folded = parameters.length > FEW_PARAMETERS;
  const all =
    folded && el("details", null, el("summary", null, `${parameters.length} parameters`), parameters.join(", "));
  return el(
    "ul.facts",
    null,
    [...facts, ...(folded ? [all] : parameters)].map((fact) => el("li", null, fact)),
  );
}

/** A reason of several lines is laid out for a terminal. */
function reason(text) {
  return text && el(text.includes("\n") ? "pre.reason" : "p.reason", null, text);
}

/** Paragraphs are filled, unless they have indented lines. */
function story(text = "") {
  const paragraphs = text.split("\n\n").filter((paragraph) => paragraph.trim());
  return paragraphs.map((paragraph) => el(/^ /m.test(paragraph) ? "pre.story" : "p.story", null, paragraph.trimEnd()));
}

function Copy({ text }) {
  const [label, setLabel] = useState("Copy");
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text);
      setLabel("Copied");
    } catch {
      // Some pages may not use the clipboard. The text is then selected for the reader to copy.
      getSelection().selectAllChildren(document.querySelector(".replay code"));
      setLabel("Selected");
    }
  };
  return button(label, copy, { class: "link" });
}
