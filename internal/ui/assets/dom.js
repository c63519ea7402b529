// Building the page. Strings only ever become text nodes, so no name can become markup.

export const byId = (id) => document.getElementById(id);

// el("span.muted", "text", child) makes an element. Children that are false or missing are skipped.
export function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.className = classes.join(" ");
  element.append(...present(children));
  return element;
}

// A character that turns the direction of writing could make the text after a name read as something else.
const plain = (child) => (typeof child === "string" ? child.replace(/\p{Bidi_Control}/gu, "\ufffd") : child);

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0).map(plain);

// fill replaces an element's children, and keeps the keyboard on the one with the same key.
export function fill(element, ...children) {
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  element.replaceChildren(...present(children));
  if (key) [...element.querySelectorAll("[data-key]")].find((e) => e.dataset.key === key)?.focus({ preventScroll: true });
}

// clipped is one line of text, whose tooltip has all of it.
export function clipped(selector, text) {
  return Object.assign(el(selector + ".clip", text), { title: text });
}

// bar stacks [class, amount] pairs, as parts of a whole.
export function bar(whole, ...parts) {
  return el(".bar", parts.map(([kind, amount]) => {
    const part = el("i." + kind);
    part.style.width = `${whole > 0 ? (100 * amount) / whole : 0}%`;
    return part;
  }));
}

// age is an element that tick keeps up to date.
export function age(since) {
  return Object.assign(el("time", span(Date.now() - Date.parse(since))), { dateTime: since });
}

export function tick() {
  for (const time of document.querySelectorAll("time")) {
    const text = span(Date.now() - Date.parse(time.dateTime));
    if (time.textContent !== text) time.textContent = text;
  }
}

function span(milliseconds) {
  const s = Math.max(0, Math.floor(milliseconds / 1000));
  if (s < 60) return `${s}s`;
  if (s < 3600) return `${Math.floor(s / 60)}m`;
  if (s < 172800) return `${Math.floor(s / 3600)}h ${Math.floor(s / 60) % 60}m`;
  return `${Math.floor(s / 86400)}d`;
}

const numbers = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });

export const number = (n) => numbers.format(n);

export const count = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;

export function amount(resource, n) {
  if (!/^(memory|ephemeral-storage|hugepages-)/.test(resource) || n < 1024) return number(n);
  const power = Math.min(5, Math.floor(Math.log2(n) / 10));
  return `${number(n / 1024 ** power)} ${"KMGTP"[power - 1]}i`;
}

export function label(resource) {
  return resource.endsWith("/gpu") ? "GPUs" : resource === "cpu" ? "CPUs" : resource;
}
