import { age, amount, bar, byId, count, el, fill, label, number, tick } from "./dom.js";
import { Feed } from "./feed.js";
import { followMap } from "./map.js";
import { drawMembers, drawQueues, drawRollouts } from "./panels.js";
import { followWaiting } from "./waiting.js";

const period = 1000;
let summary, map;

function figure(title, value, detail) {
  return el(".figure", el("span.muted", title), el("strong", value), el(".muted", detail));
}

function draw() {
  if (!summary || !map) return;
  const { resource, root } = map;
  fill(byId("cluster"), summary.name);
  document.title = `${summary.name} · Fairlead`;
  fill(byId("notes"), summary.notes?.map((note) => el("p", note)));
  const { members } = summary;
  const total = (field) => members.reduce((n, member) => n + member[field], 0);
  fill(byId("figures"),
    members && [
      figure("Clusters ready", [number(total("ready")), el("small", ` of ${number(members.length)}`)], bar(members.length, ["own", total("ready")])),
      figure("Nodes in them", number(total("nodes")), `${number(total("readyNodes"))} ready`),
    ],
    summary.nodes > 0 && figure(`${label(resource)} in use`, [amount(resource, root.used), el("small", ` of ${amount(resource, root.total)}`)], bar(root.total, ["own", root.used])),
    summary.nodes > 0 && figure("Nodes", number(summary.nodes), `${count(summary.pods, "pod")} on them`),
    figure("Waiting jobs", number(summary.waiting), summary.oldest ? ["the oldest for ", age(summary.oldest)] : "nothing waits"),
    figure("Rollouts under way", number(summary.rolling), `of ${count(summary.rollouts.total, "workload")}`));
  byId("map").parentElement.hidden = !summary.nodes;
  byId("queues").parentElement.hidden = Boolean(members); // a hub's are templates
  drawQueues(summary.queues, resource, root.total);
  drawRollouts(summary.rollouts);
  drawMembers(members);
}

const feeds = [
  new Feed("summary", () => ({}), (latest) => { summary = latest; draw(); }),
  ...followMap((latest) => { map = latest; draw(); }),
  followWaiting(),
];

async function poll() {
  const pulse = byId("pulse");
  try {
    if (!document.hidden || !summary) {
      await Promise.all(feeds.map((feed) => feed.poll()));
      pulse.className = summary.loading ? "" : "live";
      pulse.textContent = summary.loading ? "Loading" : "Live";
      tick();
    }
  } catch {
    pulse.className = "lost";
    pulse.textContent = "Disconnected: is Fairlead still running?";
  }
  setTimeout(poll, summary?.loading ? period / 4 : period);
}

poll();
