// Sending files to one collection, with their progress and the report of what became of them.

import { el, fill } from "../../chat/dom.js";
import { format, strings } from "../../chat/strings.js";
import { api, Failure } from "./api.js";
import { agreed, button, failureText } from "./controls.js";

const POLL_MS = 500;
const FAILED_POLLS = 30;
const NAMES_SHOWN = 5;
/** As `hansang ingest` passes over in a folder. */
const HIDDEN = /(^|\/)(\.|~\$|__MACOSX)/;

const words = () => strings().documents;
const some = (names) => names.slice(0, NAMES_SHOWN).join(", ") + (names.length > NAMES_SHOWN ? format(words().and_more, { count: names.length - NAMES_SHOWN }) : "");
const suffixOf = (name) => /\.[^./]{1,9}$/.exec(name)?.[0].toLowerCase();

export class Uploader {
  element = el("div", { class: "stack upload", role: "status" });
  isBusy = false;
  /** The collection's files. */
  held = [];
  #bar = el("progress");
  // A screen reader is told of the end, and not of every percent.
  #doing = el("p", { "aria-hidden": "true" });

  /** `server` has the limits. `onChange` is called when an upload starts and when it has ended. */
  constructor(path, server, onChange) {
    Object.assign(this, { path, server, onChange });
  }

  picker() {
    if (this.isBusy) return null;
    const take = (files) => this.#take(files.map((file) => ({ file, source: file.name })));
    // A file's source is its path from inside the folder.
    const takeFolder = (files) =>
      this.#take(files.map((file) => ({ file, source: file.webkitRelativePath.replace(/^[^/]*\//, "") })).filter(({ source }) => !HIDDEN.test(source)));
    const ondrop = (event) => {
      event.preventDefault();
      take([...event.dataTransfer.files]);
    };
    return el(
      "div",
      { class: "stack drop", ondragover: (event) => event.preventDefault(), ondrop },
      el(
        "div",
        { class: "actions" },
        button(words().choose_files, () => this.#pick({ multiple: "" }, take), { kind: "solid", "data-key": "files" }),
        button(words().choose_folder, () => this.#pick({ webkitdirectory: "" }, takeFolder), { "data-key": "folder" }),
      ),
      el("p", { class: "hint" }, format(words().formats, { most: this.server.most_bytes / 1e6 })),
    );
  }

  pickReplacement({ source, path }) {
    this.#pick({}, ([file]) => this.#take([{ file, source: source.replace(/[^/]*$/, () => file.name), replaces: path }]));
  }

  /** Follow uploads that another window began, or this one before it was reloaded. */
  resume(ids) {
    if (ids.length) this.#run((report) => Promise.all(ids.map((id) => this.#follow(id, report, 0, 1))));
  }

  #pick(attributes, take) {
    // Kept, since Safari forgets an input that nothing refers to.
    this.input = el("input", { type: "file", accept: this.server.suffixes.join(), ...attributes });
    this.input.onchange = ({ target }) => target.files.length && take([...target.files]);
    this.input.click();
  }

  async #take(given) {
    const { suffixes, most_bytes } = this.server;
    const picked = given.map((each) => ({ ...each, source: each.source.normalize() }));
    const unsupported = picked.filter(({ source }) => !suffixes.includes(suffixOf(source)));
    const tooLarge = picked.filter((each) => !unsupported.includes(each) && each.file.size > most_bytes);
    const fit = picked.filter((each) => !unsupported.includes(each) && !tooLarge.includes(each));
    const paths = new Map(this.held.map(({ source, path }) => [source, path]));
    const taken = fit.filter(({ source, replaces }) => paths.has(source) && paths.get(source) !== replaces).map(({ source }) => source);
    const question = { title: words().overwrite, text: format(words().overwrite_warning, { names: some(taken) }), yes: words().replace };
    if (taken.length && !(await agreed(question))) return;
    await this.#run(async (report) => {
      Object.assign(report, { unsupported: unsupported.map(({ source }) => source), too_large: tooLarge.map(({ source }) => source) });
      const askFirst = (event) => event.preventDefault();
      addEventListener("beforeunload", askFirst);
      await this.#send(fit, report).finally(() => removeEventListener("beforeunload", askFirst));
    });
  }

  async #run(work) {
    if (this.isBusy) return;
    const report = { added: [], replaced: [], unchanged: 0, skipped: [], pictures: [], warnings: [], unsupported: [], too_large: [] };
    this.isBusy = true;
    this.#showProgress(words().waiting);
    fill(this.element, this.#doing, this.#bar);
    this.onChange();
    try {
      await work(report);
    } catch (failure) {
      if (!failure.code) throw failure;
      report.failure = failure;
    } finally {
      this.isBusy = false;
      await this.onChange();
      fill(this.element, reportOf(report));
    }
  }

  async #send(picked, report) {
    let done = 0;
    for (const batch of batchesOf(picked, this.server)) {
      const body = new FormData();
      for (const [number, { file, source, replaces }] of batch.entries()) {
        // Numbered, since files from different folders may have one name.
        body.append("files", file, number + suffixOf(source));
        body.append("about", JSON.stringify({ source, replaces }));
      }
      const onProgress = (share) => this.#showProgress(format(words().sending, { percent: Math.floor(share * 100) }), share);
      const { id } = await api(`${this.path}/uploads`, { body, onProgress });
      await this.#follow(id, report, done / picked.length, batch.length / picked.length);
      done += batch.length;
    }
  }

  /** The job is the part of the whole upload that starts at `from`. */
  async #follow(id, report, from, part) {
    const started = Date.now();
    for (let failures = 0; ; await new Promise((resolve) => setTimeout(resolve, POLL_MS))) {
      // The job goes on through a dropped connection, or the restart of another instance.
      const job = await api(`${this.path}/uploads/${id}`).catch((failure) => (++failures < FAILED_POLLS ? null : Promise.reject(failure)));
      if (!job) continue;
      failures = 0;
      if (job.error) throw new Failure("failed", job.error);
      if (job.report) {
        for (const name of ["added", "replaced", "skipped", "pictures", "warnings"]) report[name].push(...job.report[name]);
        return (report.unchanged += job.report.unchanged);
      }
      const share = from + part * job.step.share;
      const values = { name: job.step.file, percent: Math.floor(share * 100), seconds: Math.round((Date.now() - started) / 1000) };
      this.#showProgress(format(words()[job.step.stage], values), share);
    }
  }

  #showProgress(text, share) {
    this.#doing.textContent = this.#bar.ariaLabel = text;
    if (share) this.#bar.value = share;
    else this.#bar.removeAttribute("value");
  }
}

function* batchesOf(picked, { most_files, most_bytes }) {
  let [batch, room] = [[], most_bytes];
  for (const each of picked) {
    if (each.file.size > room || batch.length === most_files) {
      yield batch;
      [batch, room] = [[], most_bytes];
    }
    batch.push(each);
    room -= each.file.size;
  }
  if (batch.length) yield batch;
}

function reportOf({ added, replaced, unchanged, skipped, pictures, warnings, unsupported, too_large, failure }) {
  const counts = Object.entries({ added: added.length, replaced: replaced.length, unchanged }).filter(([, count]) => count);
  const causes = (messages) => messages.map((message) => el("li", { lang: "en" }, message));
  const named = (template, names) => (names.length ? [el("li", {}, format(template, { names: some(names) }))] : []);
  const refused = [...causes([...skipped, ...pictures]), ...named(words().unsupported, unsupported), ...named(words().too_large, too_large)];
  const notice = (kind, title, items) => items.length > 0 && el("div", { class: `notice ${kind}` }, el("p", {}, title), el("ul", { class: "points" }, items));
  return [
    counts.length > 0 && el("p", { class: "notice calm" }, counts.map(([name, count]) => format(words()[name], { count })).join(" · ")),
    failure && el("p", { class: "notice danger" }, words().stopped, " ", failure.detail ? el("span", { lang: "en" }, failure.detail) : failureText(failure)),
    notice("danger", words().refused, refused),
    notice("caution", words().in_part, causes(warnings)),
    !(counts.length || failure || refused.length) && el("p", { class: "notice caution" }, words().nothing),
  ];
}
