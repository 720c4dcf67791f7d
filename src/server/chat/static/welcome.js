// The welcome. A document assistant's says what its collection covers, once the server has told.

import { byId, el, fileUrl, fill } from "./dom.js";
import { asGuest } from "./guest.js";
import { language, strings } from "./strings.js";

const PICTURES = { waiter: "table.svg", documents: "books.svg" };

export class Welcome {
  /** The language on the screen, or `null` while it is hidden. */
  #shownIn = null;
  #isClosed = false;

  constructor(assistantId, kind, send) {
    Object.assign(this, { assistantId, kind, send });
  }

  /** The server is asked each time that it comes into view, since the owner may have changed the files. */
  async show(isWanted) {
    byId("welcome").hidden = !isWanted;
    const wanted = isWanted ? language : null;
    if (wanted === this.#shownIn) return;
    this.#shownIn = wanted;
    if (!wanted) return;
    this.#draw(strings()[this.kind]);
    const told = this.kind === "documents" && (await this.#ask());
    if (told && wanted === this.#shownIn && !this.#isClosed) this.#draw({ ...strings().documents, ...told });
  }

  /** Another assistant's takes its place. */
  close() {
    this.#isClosed = true;
  }

  /** If this fails, the plain welcome stays, and the first message finds out what is wrong. */
  async #ask() {
    try {
      return await (await asGuest("chat/welcome", { body: { assistant_id: this.assistantId, language }, unnoticed: true })).json();
    } catch {
      return null;
    }
  }

  #draw({ headline, invitation, coverage, examples = [], opens_picker }) {
    // The waiter would ask which allergy, and the answer would have to be typed.
    const choose = (text) => (text === opens_picker ? byId("dock").querySelector("[data-pane=needs]").click() : this.send(text));
    const example = (text) => el("li", {}, el("button", { type: "button", onclick: () => choose(text) }, text));
    fill(
      byId("welcome"),
      el("img", { src: fileUrl(PICTURES[this.kind]), alt: "" }),
      el("h2", {}, headline),
      el("p", {}, invitation),
      coverage && el("p", { class: "coverage" }, coverage),
      examples.length > 0 && el("ul", { class: "examples", "aria-label": strings().examples }, examples.map(example)),
      el("small", {}, strings().owner_reads),
    );
  }
}
