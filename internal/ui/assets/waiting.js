import { age, byId, clipped, count, el, fill, number } from "./dom.js";
import { explainable } from "./explanation.js";
import { Feed } from "./feed.js";

function row(job) {
  return explainable(job.subject,
    el(".line",
      clipped("strong", [job.subject.namespace, job.name].filter(Boolean).join("/")),
      clipped("span.muted", [job.kind, job.pods > 0 && count(job.pods, "pod"), job.queue && `queue ${job.queue}`].filter(Boolean).join(" · ")),
      age(job.since)),
    clipped(".reason", job.reason || "No reason is recorded yet."));
}

// followWaiting returns the feed of the list. The server searches and pages it.
export function followWaiting() {
  const query = { search: "", offset: 0 };
  let size = 0;
  const feed = new Feed("waiting", () => query, (page) => {
    const end = page.offset + page.items.length;
    [query.offset, size] = [page.offset, page.size];
    fill(byId("waiting"), page.total ? page.items.map(row) : el("p.empty", query.search ? "No waiting job matches." : "Nothing is waiting."));
    byId("pager").hidden = page.total <= size;
    byId("range").textContent = `${number(page.offset + 1)} to ${number(end)} of ${number(page.total)}, the oldest first`;
    byId("previous").disabled = page.offset === 0;
    byId("next").disabled = end === page.total;
  });
  const change = (to) => {
    Object.assign(query, to);
    feed.refresh();
  };
  byId("search").addEventListener("input", ({ target }) => change({ search: target.value, offset: 0 }));
  byId("previous").addEventListener("click", () => change({ offset: query.offset - size }));
  byId("next").addEventListener("click", () => change({ offset: query.offset + size }));
  return feed;
}
