// Draws the findings: a few at a time, and each only when it is opened.
// Text from the report enters the page as text nodes, never as markup.

const PAGE = 50;
const byId = (id) => document.getElementById(id);
const causes = JSON.parse(byId("data").textContent);

function el(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter((child) => child));
  return node;
}

const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
const sum = (items, size) => items.reduce((n, item) => n + size(item), 0);

// paged draws the first few items, and a button for the next.
function paged(items, few, noun, draw) {
  const more = el("button", "more");
  const list = el("div", "", more);
  let drawn = 0;
  const extend = (n) => {
    more.before(...items.slice(drawn, drawn + n).map((item, i) => draw(item, drawn + i === 0)));
    drawn += n;
    const rest = items.length - drawn;
    more.textContent = `Show ${rest > PAGE ? `${PAGE} of ` : ""}${count(rest, `more ${noun}`)}`;
    if (rest <= 0) more.remove();
  };
  more.onclick = () => extend(PAGE);
  extend(few);
  return list;
}

// folded draws its body when it is first opened.
function folded(className, open, head, body) {
  const node = el("details", className, el("summary", "", ...head));
  node.ontoggle = () => node.open && node.children.length === 1 && node.append(body());
  node.open = open;
  node.ontoggle();
  return node;
}

function drawCell(cell, side) {
  if (!cell) return [el("td", "line absent"), el("td", "absent")];
  const className = cell.parts.length > 1 ? side : "same";
  const parts = cell.parts.map((part, i) => (i % 2 && part ? el("mark", "", part) : part));
  return [el("td", `line ${className}`, String(cell.line)), el("td", className, ...parts)];
}

function spanning(node, columns) {
  node.colSpan = columns;
  return node;
}

function drawDiff(diff) {
  const heads = diff.sides.map((side) => spanning(el("th", "", el("b", "", side), ` · ${diff.stage}`), 2));
  const rows = diff.rows.map((row) =>
    row.gap
      ? el("tr", "", spanning(el("td", "gap", count(row.gap, "equal line")), 4))
      : el("tr", "", ...drawCell(row.left, "left"), ...drawCell(row.right, "right")),
  );
  const columns = el("colgroup", "", el("col", "line"), el("col"), el("col", "line"), el("col"));
  return el("table", "diff", columns, el("tr", "", ...heads), ...rows);
}

function drawFinding(finding, open) {
  const head = [el("span", "tag", finding.stage), el("span", "grow", finding.summary, el("code", "quiet", finding.at)), el("code", "quiet", finding.id)];
  return folded("finding", open, head, () =>
    el("div", "stack",
      finding.facts.length && el("dl", "facts", ...finding.facts.flatMap(([label, text]) => [el("dt", "", label), el("dd", "", text)])),
      ...finding.diffs.map((diff) => drawDiff(diff)),
    ),
  );
}

function drawCommand(command) {
  const code = el("code", "grow", command);
  const copy = el("button", "", "Copy");
  copy.onclick = async () => {
    getSelection().selectAllChildren(code); // for where there is no clipboard
    await navigator.clipboard?.writeText(command);
  };
  return el("div", "command", code, copy);
}

// drawText numbers the lines of a program or an input, and scrolls to the first that is marked.
function drawText(className, text, marked = []) {
  const lines = text.split(/(?<=\n)/).map((line, i) => el("span", marked.includes(i + 1) ? "named" : "", line));
  const node = el("pre", className, ...lines);
  const named = lines[marked[0] - 1];
  if (named) requestAnimationFrame(() => (node.scrollTop = named.offsetTop - node.clientHeight / 2));
  return node;
}

function drawCase(item, open) {
  const [first] = item.findings;
  const glimpse = el("span", "glimpse", el("code", "left", first.left), el("code", "right", first.right));
  return folded("case", open, [el("span", "grow", item.name, el("code", "quiet", item.location)), glimpse], () =>
    el("div", "stack",
      item.program && drawText("program", item.program, item.errorLines),
      item.input && el("div", "", el("p", "quiet", "Input"), drawText("program input", item.input)),
      ...item.findings.map((finding, i) => drawFinding(finding, i === 0)),
      item.reproduce && drawCommand(item.reproduce),
    ),
  );
}

function drawCause(cause, open) {
  const head = [
    el("span", "tag bad", count(cause.cases.length < cause.size ? cause.cases.length : cause.hits, "case")),
    el("b", "grow", cause.title),
    el("code", "quiet", cause.id),
  ];
  return folded("card cause", open, head, () => paged(cause.cases, 4, "case", drawCase));
}

function draw() {
  const words = byId("filter").value.toLowerCase().split(/\s+/);
  const stage = byId("stage").value;
  const narrow = (item) => {
    const wanted = (f) => (!stage || f.stage === stage) && words.every((word) => item.search.includes(word) || f.search.includes(word));
    return { ...item, findings: item.findings.filter(wanted) };
  };
  const found = causes
    .map((cause) => ({ ...cause, cases: cause.cases.map(narrow).filter((item) => item.findings.length) }))
    .filter((cause) => cause.cases.length);
  const cases = found.flatMap((cause) => cause.cases);
  byId("matches").textContent = found.length
    ? `${count(sum(cases, (item) => item.findings.length), "finding")} · ${count(cases.length, "case")} · ${count(found.length, "group")}`
    : "nothing matches";
  byId("causes").replaceChildren(paged(found, PAGE, "group", drawCause));
}

const stages = new Set();
for (const cause of causes) {
  cause.size = cause.cases.length; // before any filter
  for (const item of cause.cases) {
    item.search = [cause.id, cause.title, item.name, item.location, item.program, item.input].join("\n").toLowerCase();
    for (const f of item.findings) {
      f.search = [f.id, f.stage, f.summary, f.at, f.left, f.right].join("\n").toLowerCase();
      stages.add(f.stage);
    }
  }
}
byId("stage").append(...[...stages].map((stage) => new Option(stage, stage)));
byId("filter").oninput = byId("stage").onchange = draw;
draw();
