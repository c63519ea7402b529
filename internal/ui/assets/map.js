// The nodes, by topology. Each is one element, repainted only when it changes, so thousands stay cheap.
import { amount, byId, clipped, el, fill, label } from "./dom.js";
import { Feed } from "./feed.js";

const cells = new Map();
let shown, layout, selected;

const colour = (i) => (shown.tenants[i].name ? `var(--tenant-${i})` : "var(--tenant-rest)");
const share = (used, total) => `${amount(shown.resource, used)}/${amount(shown.resource, total)}`;
const sum = (amounts = []) => amounts.reduce((a, b) => a + b, 0);

function paint(node) {
  const cell = cells.get(node.name);
  const look = JSON.stringify([node, shown.resource, shown.tenants.length]);
  if (cell.look === look) return;
  let edge = 0;
  const stops = (node.used ?? []).map((used, i) => `${colour(i)} ${edge}% ${(edge += (100 * used) / node.total)}%`);
  cell.style.backgroundImage = `linear-gradient(90deg, ${[...stops, `var(--free) ${edge}% 100%`]})`;
  cell.style.setProperty("--slots", node.total <= 16 ? node.total : 1);
  cell.classList.toggle("trouble", Boolean(node.trouble));
  cell.title = `${node.name}: ${share(sum(node.used), node.total)} ${label(shown.resource)} in use${node.trouble ? `, ${node.trouble}` : ""}`;
  cell.look = look;
}

// build makes a domain's elements, and lists the places where its numbers go.
function build(domain, counters) {
  const counter = el("span.muted");
  counters.push(counter);
  const nodes = domain.nodes?.map(({ name }) => {
    const cell = el("button.node");
    cell.dataset.key = name;
    cell.tabIndex = cells.size ? -1 : 0; // the arrow keys reach the others
    cell.classList.toggle("selected", name === selected);
    cells.set(name, cell);
    return cell;
  });
  return el(domain.children ? ".domain" : ".domain.leaf",
    domain.name && el("h3", clipped("span", domain.name), counter),
    domain.children && el(".domains", domain.children.map((child) => build(child, counters))),
    nodes && el(".nodes", nodes));
}

const flatten = (domain) => [domain, ...(domain.children ?? []).flatMap(flatten)];

function choices(select, all, chosen) {
  if (String(all) !== String([...select.options].map((option) => option.value))) fill(select, all.map((name) => Object.assign(el("option", name), { value: name })));
  select.value = chosen;
}

function draw(map) {
  shown = map;
  choices(byId("resource"), map.resources, map.resource);
  choices(byId("grouping"), map.groupings, map.grouping);
  fill(byId("legend"), map.tenants.map((tenant, i) => {
    const swatch = el("i");
    swatch.style.background = colour(i);
    return el("span.key", swatch, clipped("span", tenant.name || "other namespaces"), el("b", amount(map.resource, tenant.used)));
  }), map.root.total > 0 && el("span.key", el("i.free"), "free", el("b", amount(map.resource, Math.max(0, map.root.total - map.root.used)))));

  const domains = flatten(map.root);
  const outline = JSON.stringify(domains.map((d) => [d.name, d.children?.length, d.nodes?.map((node) => node.name)]));
  if (outline !== layout?.outline) {
    cells.clear();
    layout = { outline, counters: [] };
    const tree = build(map.root, layout.counters);
    fill(byId("map"), cells.size ? tree : el("p.empty", "No nodes to show."));
    byId("map").className = cells.size > 1000 ? "tiny" : cells.size > 160 ? "small" : "large";
  }
  domains.forEach((domain, i) => {
    const text = share(domain.used, domain.total);
    if (layout.counters[i].textContent !== text) layout.counters[i].textContent = text;
    domain.nodes?.forEach(paint);
  });
}

function drawNode(pods) {
  byId("node").hidden = false;
  fill(byId("node"), el("strong", cells.get(selected)?.title ?? `${selected} is gone`),
    pods.map((pod) => el("span.key", clipped("span", pod.name), el("b", amount(shown.resource, pod.used)))));
}

// followMap returns the feeds of the map and of its selected node.
export function followMap(drawn) {
  // Until the user chooses, the server does: GPUs may turn up after the first look.
  const chosen = {};
  const node = new Feed("node", () => selected && { name: selected, resource: shown.resource }, drawNode);
  const map = new Feed("map", () => chosen, (latest) => {
    draw(latest);
    node.refresh();
    drawn(latest);
  });
  for (const id of ["resource", "grouping"]) {
    byId(id).addEventListener("change", ({ target }) => {
      chosen[id] = target.value;
      map.refresh();
    });
  }
  byId("map").addEventListener("click", ({ target }) => {
    if (!target.matches(".node")) return;
    cells.get(selected)?.classList.remove("selected");
    selected = selected === target.dataset.key ? undefined : target.dataset.key;
    target.classList.toggle("selected", Boolean(selected));
    byId("node").hidden = true;
    node.refresh();
  });
  byId("map").addEventListener("keydown", ({ key, target }) => {
    const all = [...cells.values()];
    all[all.indexOf(target) + { ArrowLeft: -1, ArrowRight: 1 }[key]]?.focus();
  });
  return [map, node];
}
