// The page's own words, from JSON files, and which language they are shown in.

import { keep, recall } from "./storage.js";

const STRINGS = { en: {}, ko: {} };

const wanted = [recall("language"), new URLSearchParams(location.search).get("lang"), ...navigator.languages];
export let language = wanted.map((tag) => tag?.slice(0, 2)).find((tag) => Object.hasOwn(STRINGS, tag)) ?? "en";

export async function loadStrings(...urls) {
  for (const file of await Promise.all(urls.map(async (url) => (await fetch(url)).json()))) {
    for (const tag in STRINGS) Object.assign(STRINGS[tag], file[tag]);
  }
}

export const otherLanguage = () => (language === "ko" ? "en" : "ko");

export function switchLanguage() {
  language = keep("language", otherLanguage());
}

export const strings = (tag) => STRINGS[tag] ?? STRINGS[language];

export const format = (template, values) => template.replace(/\{(\w+)\}/g, (_, name) => values[name]);
