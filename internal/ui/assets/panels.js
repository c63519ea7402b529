// The side column: queues, rollouts and member clusters.
import { amount, bar, byId, clipped, count, el, fill, label, number } from "./dom.js";
import { explainable } from "./explanation.js";

const drawn = new Map();

// panel draws again only if its data differs, which keeps tooltips and selections alive.
function panel(id, data, content) {
  const text = JSON.stringify(data);
  if (drawn.get(id) !== text) fill(byId(id), content());
  drawn.set(id, text);
}

// usageOf adds up the flavors of a resource or, where a quota leaves that out, of the first there is.
function usageOf(all = [], wanted) {
  const resource = all.some((u) => u.resource === wanted) ? wanted : all.find((u) => u.quota !== undefined)?.resource ?? wanted;
  const flavors = all.filter((u) => u.resource === resource);
  const sum = (field) => (flavors.length && flavors.every((u) => field in u) ? flavors.reduce((n, u) => n + u[field], 0) : undefined);
  return { resource, used: sum("used") ?? 0, borrowed: sum("borrowed") ?? 0, own: sum("quota") ?? sum("limit") };
}

function gauge(all, wanted, fallback) {
  const { resource, used, borrowed, own } = usageOf(all, wanted);
  const text = `${amount(resource, used)}${own === undefined ? "" : ` of ${amount(resource, own)}`} ${label(resource)}`;
  return el(".gauge", bar(Math.max(used, own ?? fallback), ["own", used - borrowed], ["borrowed", borrowed]), clipped("span", text));
}

export function drawQueues(trees, resource, total) {
  const branch = (queue) => el("li",
    el(".queue",
      el(".line",
        clipped("strong", queue.name),
        el("span.muted", queue.kind),
        queue.state && !["Open", "Active"].includes(queue.state) && clipped("span.badge.bad", queue.state),
        el("span.counts", el("span.muted", `${number(queue.running)} running`), queue.waiting > 0 && el("span.badge.warn", `${number(queue.waiting)} waiting`))),
      gauge(queue.resources, resource, total)),
    queue.children && el("ul", queue.children.map(branch)));
  panel("queues", [trees, resource, total], () => (trees.length ? el("ul", trees.map(branch)) : el("p.empty", "No queues to show.")));
}

const moods = { Complete: "good", Progressing: "busy", Failed: "bad" };

export function drawRollouts(page) {
  const row = ({ subject, state, desired, updated, available }) => explainable(subject,
    el(".line",
      clipped("strong", subject.namespace ? `${subject.namespace}/${subject.name}` : subject.name),
      el("span.muted", subject.kind),
      el("span.counts", el(`span.badge.${moods[state] ?? "warn"}`, state))),
    el(".gauge", bar(Math.max(desired, updated), ["own", updated]), el("span", `${number(updated)}/${number(desired)} updated, ${number(available)} up`)));
  const more = page.total - page.items.length;
  panel("rollouts", page, () => [page.items.map(row), !page.total && el("p.empty", "No rollouts to show."), more > 0 && el("p.empty", `and ${number(more)} more`)]);
}

export function drawMembers(members) {
  byId("members").parentElement.hidden = !members;
  panel("members", members ?? [], () => members?.map((member) => el(".row",
    el(".line",
      clipped("strong", member.name),
      clipped("span.muted", [member.version, `${number(member.readyNodes)} of ${count(member.nodes, "node")} ready`].filter(Boolean).join(" · ")),
      el("span.counts", member.ready ? el("span.badge.good", "Ready") : el("span.badge.bad", "Not ready"))),
    member.ready ? member.resources?.filter((u) => u.resource.includes("/") || ["cpu", "memory"].includes(u.resource)).map((u) => gauge([u], u.resource, 0)) : clipped(".reason", member.message ?? ""))));
}
