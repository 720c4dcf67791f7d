// Building elements. Strings become text nodes, so nothing that anyone writes is ever parsed as markup.

export const DOUBLE_TAP_MS = 350;

export const byId = (id) => document.getElementById(id);

export const fileUrl = (name) => new URL(name, import.meta.url).href;

/** An element. `onclick` and its kin are listeners; children that are falsy are left out. */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element[name] = value;
    else if (value !== undefined) element.setAttribute(name, value);
  }
  return fill(element, ...children);
}

/** If a control with a `data-key` had the focus, its successor gets it, or else what holds it. */
export function fill(element, ...children) {
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  if (key) {
    const successor = element.querySelector(`[data-key="${CSS.escape(key)}"]`) ?? element.closest("li, [tabindex]");
    if (successor?.matches("li")) successor.tabIndex = -1;
    successor?.focus({ preventScroll: true });
  }
  return element;
}

const drawn = new WeakMap();

/** Fill an element only if what it shows has changed, so that a tap in progress keeps its button. */
export function redraw(element, shows, content) {
  const now = JSON.stringify(shows);
  if (drawn.get(element) !== now) fill(element, content());
  drawn.set(element, now);
}

/** What has just appeared under a finger must not take the second tap of a double tap. */
export function pauseTaps(element = document.body, ms = DOUBLE_TAP_MS) {
  element.animate({ pointerEvents: ["none", "none"] }, ms);
}

export function icon(name) {
  const [svg, use] = ["svg", "use"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("class", "icon");
  svg.setAttribute("aria-hidden", "true");
  use.setAttribute("href", `#icon-${name}`);
  return fill(svg, use);
}
