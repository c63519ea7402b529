// Rows that open to show what `fairlead explain` says.
import { el, fill } from "./dom.js";

const period = 5000;
const verdicts = { ok: "✓", blocked: "✕", note: "·" };
const box = el(".explanation");
let open, timer;

function when(start) {
  if (start.now) return "now";
  if (!start.at) return "at an unknown time";
  // In UTC, as are the times within the answer's own text.
  const [day, time] = new Date(start.at).toISOString().split("T");
  return `about ${new Date().toISOString().startsWith(day) ? "" : `${day} `}${time.slice(0, 5)} UTC`;
}

function describe(answer) {
  const line = (kind, mark, step, ...text) => el(".link." + kind, el("i", mark), el("b", step), el("div", text));
  return [
    el("p.verdict", answer.summary),
    answer.start && line("note", "", "Starts", when(answer.start), answer.start.basis && el("span.muted", ` · ${answer.start.basis}`)),
    answer.chain?.map((link) => line(link.verdict in verdicts ? link.verdict : "note", verdicts[link.verdict], link.step, link.text, link.details?.map((detail) => el("p.muted", detail)))),
    answer.remedies?.map((remedy, i) => line("remedy", "→", i ? "or" : "You can", remedy.text, el("span.muted", ` · starts ${when(remedy.start)}`))),
  ];
}

async function ask(row) {
  let content;
  if (!document.hidden && box.isConnected) {
    try {
      const response = await fetch(`api/explain?${new URLSearchParams(row.subject)}`);
      if (!response.ok) throw new Error(await response.text());
      content = el("div", describe(await response.json()));
    } catch (error) {
      content = el("p.failure", error.message);
    }
  }
  if (open !== row) return;
  if (content && !content.isEqualNode(box.firstChild)) fill(box, content);
  timer = setTimeout(ask, period, row);
}

// explainable wraps a row's content in a button that shows or hides its explanation. One is open at a time.
export function explainable(subject, ...content) {
  const key = JSON.stringify(subject);
  const button = el("button.row", content);
  button.dataset.key = key;
  button.ariaExpanded = open?.key === key;
  button.addEventListener("click", () => {
    clearTimeout(timer);
    document.querySelector("[aria-expanded=true]")?.setAttribute("aria-expanded", false);
    open = open?.key === key ? undefined : { key, subject };
    if (!open) return box.remove();
    button.ariaExpanded = true;
    button.after(box);
    fill(box, el("p.muted", "Asking the scheduler…"));
    ask(open);
  });
  return [button, open?.key === key && box];
}
