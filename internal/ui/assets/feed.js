// Redrawing under a pressed button would swallow the click, so that waits for the next poll.
const pressed = () => document.querySelector("button.row:active");

// Feed follows one of the server's answers, and draws it whenever it differs.
export class Feed {
  #tag = "";
  #asked = 0;

  // query returns the parameters, or nothing while there is nothing to ask.
  constructor(path, query, draw) {
    Object.assign(this, { path, query, draw });
  }

  async poll() {
    const query = this.query();
    const turn = ++this.#asked;
    if (!query) return;
    const response = await fetch(`api/${this.path}?${new URLSearchParams(query)}`, { headers: { "If-None-Match": this.#tag } });
    const text = await response.text();
    // The user may have asked for something else meanwhile.
    if (turn !== this.#asked || response.status === 304 || pressed()) return;
    if (!response.ok) throw new Error(text);
    this.#tag = response.headers.get("ETag") ?? "";
    this.draw(JSON.parse(text));
  }

  // refresh is for when the user has changed the query. The regular poll reports a failure.
  refresh() {
    this.#tag = "";
    this.poll().catch(() => {});
  }
}
