// QR codes, drawn as SVG, which prints sharply at any size.

import { api } from "./api.js";

/** Scanners need this many blank modules around a code. */
const MARGIN = 4;

const known = new Map();

/** An image for each `{link, label}`. */
export async function qrViews(wanted) {
  const links = wanted.map(({ link }) => link).filter((link) => !known.has(link));
  const codes = links.length ? await api("owner/qr-codes", { body: { links } }) : [];
  codes.forEach((rows, at) => known.set(links[at], rows));
  return wanted.map(({ link, label }) => image(known.get(link), label));
}

function image(rows, label) {
  const size = rows.length + 2 * MARGIN;
  const bars = rows.flatMap((row, y) => [...row.matchAll(/1+/g)].map(({ 0: run, index }) => `M${index + MARGIN} ${y + MARGIN}h${run.length}v1h-${run.length}z`));
  const svg = shape("svg", { class: "qr", viewBox: `0 0 ${size} ${size}`, role: "img", "aria-label": `QR: ${label}`, "shape-rendering": "crispEdges" });
  svg.append(shape("rect", { width: size, height: size, fill: "#fff" }), shape("path", { d: bars.join(""), fill: "#000" }));
  return svg;
}

function shape(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}
