// The page's own words, from strings.json, and which language they are shown in.

import { fileUrl } from "./dom.js";
import { keep, recall } from "./storage.js";

const STRINGS = { en: null, ko: null };

const wanted = [recall("language"), new URLSearchParams(location.search).get("lang"), ...navigator.languages];
export let language = wanted.map((tag) => tag?.slice(0, 2)).find((tag) => Object.hasOwn(STRINGS, tag)) ?? "en";

export async function loadStrings() {
  Object.assign(STRINGS, await (await fetch(fileUrl("strings.json"))).json());
}

export const otherLanguage = () => (language === "ko" ? "en" : "ko");

export function switchLanguage() {
  language = keep("language", otherLanguage());
}

export const strings = (tag) => STRINGS[tag] ?? STRINGS[language];

export const format = (template, values) => template.replace(/\{(\w+)\}/g, (_, name) => values[name]);
