// The page's one way to make elements. Preact sets text as text, so nothing here needs escaping.

export const { h, render } = preact;
export const { useEffect, useErrorBoundary, useLayoutEffect, useMemo, useRef, useState } = preactHooks;

/** An element from a name such as "div.card.wide". Falsy children are left out; 0 is not. */
export function el(name, attributes, ...children) {
  const [tag, ...classes] = name.split(".");
  const className = [...classes, attributes?.class].filter(Boolean).join(" ");
  return h(tag, className ? { ...attributes, class: className } : attributes, ...children);
}

/** The names whose conditions hold, for a class attribute. */
export function classes(conditions) {
  return Object.keys(conditions)
    .filter((name) => conditions[name])
    .join(" ");
}

export function table(name, headings, rows) {
  const cells = headings.map((heading) => el("th", { scope: "col" }, heading));
  return el(`table.${name}`, null, el("thead", null, el("tr", null, cells)), el("tbody", null, rows));
}

export function row(attributes, ...cells) {
  return el(
    "tr",
    attributes,
    cells.map((cell) => el("td", null, cell)),
  );
}

export function section(name, title, ...children) {
  return el(`section.${name}`, null, el("h2", null, title), ...children);
}

export function button(label, onClick, attributes) {
  return el("button", { type: "button", onClick, ...attributes }, label);
}

/** Buttons of which one is pressed. Each option is a value and its label. */
export function choice(name, options, value, onChange) {
  const buttons = options.map(([option, label]) =>
    button(label, () => onChange(option), { "aria-pressed": option === value }),
  );
  return el("div.choice", { role: "group", "aria-label": name }, buttons);
}

/** The size and the scroll position of an element, kept current. */
export function useViewport(ref) {
  const [viewport, setViewport] = useState({ top: 0, left: 0, width: 800, height: 400 });
  const measure = () => {
    const { scrollTop: top, scrollLeft: left, clientWidth: width, clientHeight: height } = ref.current;
    setViewport({ top, left, width, height });
  };
  useLayoutEffect(() => {
    const element = ref.current;
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    element.addEventListener("scroll", measure, { passive: true });
    measure();
    return () => {
      observer.disconnect();
      element.removeEventListener("scroll", measure);
    };
  }, []);
  return [viewport, measure];
}

/** Calls the action that a key is mapped to, unless the reader is typing. */
export function useKeys(actions) {
  useLayoutEffect(() => {
    const listener = (event) => {
      const typing = event.target.matches?.("input[type=search], select");
      if (!typing && !event.ctrlKey && !event.metaKey && !event.altKey && Object.hasOwn(actions, event.key)) {
        event.preventDefault();
        actions[event.key]();
      }
    };
    document.addEventListener("keydown", listener);
    return () => document.removeEventListener("keydown", listener);
  });
}
