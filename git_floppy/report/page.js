"use strict";
// The page is whole without this script, which adds the search and draws the graph.
// It reads the notes from the page, and writes their words only through textContent.

const notes = [...document.querySelectorAll(".note")];
const search = document.getElementById("search");

function fold(text) {
  return text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
}

const searchable = new Map();

function textOf(note) {
  if (!searchable.has(note)) {
    const parts = [...note.querySelectorAll(".id, .badge, .about, pre, .facts")];
    searchable.set(note, fold([note.dataset.name, ...parts.map((part) => part.textContent)].join("\n")));
  }
  return searchable.get(note);
}

function filter() {
  const words = fold(search.value).split(/\s+/).filter(Boolean);
  for (const note of notes) {
    note.hidden = !words.every((word) => textOf(note).includes(word));
  }
  const found = notes.filter((note) => !note.hidden).length.toLocaleString("en");
  const total = `${notes.length.toLocaleString("en")} ${notes.length === 1 ? "note" : "notes"}`;
  document.getElementById("found").textContent = words.length ? `${found} of ${total}` : total;
}

function reveal(hash) {
  const note = document.getElementById(hash.slice(1));
  if (!note?.matches(".note")) return;
  if (note.hidden) {
    search.value = "";
    filter();
  }
  note.open = true;
  note.scrollIntoView();
}

// The most linked notes with their neighbours, most linked first, and the links among them.
function readGraph(most) {
  const byId = new Map(notes.map((note) => [note.id, { note, near: new Set() }]));
  for (const node of byId.values()) {
    for (const link of node.note.querySelectorAll(".outgoing a")) {
      const other = byId.get(link.hash.slice(1));
      node.near.add(other);
      other.near.add(node);
    }
  }
  const byLinks = (a, b) => b.near.size - a.near.size;
  const hubs = [...byId.values()].filter((node) => node.near.size).sort(byLinks);
  const nodes = [...new Set(hubs.flatMap((hub) => [hub, ...hub.near]))].slice(0, most).sort(byLinks);
  nodes.forEach((node, rank) => (node.rank = rank));
  const edges = nodes.flatMap((a) => [...a.near].filter((b) => a.rank < b.rank).map((b) => [a, b]));
  return { nodes, edges };
}

// Notes repel, links pull, and a pull to the middle keeps islands near. Nothing is random.
function settle({ nodes, edges }, aspect) {
  const ROUNDS = 250;
  const GOLDEN_ANGLE = 2.39996;
  for (const node of nodes) {
    node.x = Math.sqrt(node.rank + 1) * Math.cos(node.rank * GOLDEN_ANGLE);
    node.y = Math.sqrt(node.rank + 1) * Math.sin(node.rank * GOLDEN_ANGLE);
  }
  for (let round = 0; round < ROUNDS; round++) {
    for (const a of nodes) {
      a.dx = -a.x / aspect;
      a.dy = -a.y * aspect;
      for (const b of nodes) {
        const x = a.x - b.x, y = a.y - b.y, square = x * x + y * y + 0.001;
        a.dx += x / square;
        a.dy += y / square;
      }
    }
    for (const [a, b] of edges) {
      const x = a.x - b.x, y = a.y - b.y, pull = Math.hypot(x, y) * 0.5;
      a.dx -= x * pull;
      a.dy -= y * pull;
      b.dx += x * pull;
      b.dy += y * pull;
    }
    for (const node of nodes) {
      const step = Math.min(0.3, (2 * (1 - round / ROUNDS) ** 2) / Math.hypot(node.dx, node.dy));
      node.x += node.dx * step;
      node.y += node.dy * step;
    }
  }
}

function stretch(nodes, axis, length) {
  const MARGIN = 28;
  const values = nodes.map((node) => node[axis]);
  const least = Math.min(...values), span = Math.max(...values) - least;
  for (const node of nodes) {
    node[axis] = span > 0.01 ? MARGIN + ((node[axis] - least) / span) * (length - 2 * MARGIN) : length / 2;
  }
}

function add(parent, name, attributes) {
  const element = document.createElementNS(parent.namespaceURI, name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  return parent.appendChild(element);
}

function drawNode(svg, node, width) {
  const id = node.note.querySelector(".id").textContent;
  const radius = Math.min(11, 3 + 1.4 * Math.sqrt(node.near.size));
  node.link = add(svg, "a", { href: `#${node.note.id}`, "aria-label": id });
  node.dot = add(node.link, "circle", { cx: node.x, cy: node.y, r: radius });
  add(node.link, "title", {}).textContent = id;
  const letters = [...id.split("/").pop()];
  node.name = letters.length > 30 ? `${letters.slice(0, 29).join("")}…` : letters.join("");
  const half = Math.min(letters.length, 30) * 3.5;
  node.box = { x: Math.max(half, Math.min(width - half, node.x)), y: node.y - radius - 4, half };
}

// Label as many of these notes as fit without overlap, in their order.
function label(nodes, chosen, gap) {
  const shown = [];
  const apart = (a, b) => Math.abs(a.y - b.y) > gap || Math.abs(a.x - b.x) > a.half + b.half + 6;
  for (const node of chosen) {
    if (shown.every((other) => apart(node.box, other.box))) shown.push(node);
  }
  for (const node of nodes) node.text.classList.toggle("shown", shown.includes(node));
}

function draw(svg, graph) {
  const { nodes, edges } = graph;
  svg.style.height = `${Math.min(560, 120 + 45 * Math.sqrt(nodes.length))}px`;
  const { width, height } = svg.getBoundingClientRect();
  settle(graph, Math.sqrt(Math.max(width, 100) / height));
  stretch(nodes, "x", width);
  stretch(nodes, "y", height);
  svg.replaceChildren();
  const lines = edges.map(([a, b]) => add(svg, "line", { x1: a.x, y1: a.y, x2: b.x, y2: b.y }));
  nodes.forEach((node) => drawNode(svg, node, width));

  function pointAt(centre) {
    const near = nodes.filter((node) => centre?.near.has(node));
    svg.classList.toggle("pointed", Boolean(centre));
    edges.forEach((edge, number) => lines[number].classList.toggle("near", edge.includes(centre)));
    nodes.forEach((node) => node.dot.classList.toggle("near", node === centre || near.includes(node)));
    if (centre) label(nodes, [centre, ...near], 15);
    else label(nodes, nodes.slice(0, Math.ceil(width / 30)), 48);
  }

  for (const node of nodes) {
    node.text = add(svg, "text", { x: node.box.x, y: node.box.y });
    node.text.textContent = node.name;
    node.link.onpointerenter = node.link.onfocus = () => pointAt(node);
    node.link.onpointerleave = node.link.onblur = () => pointAt(null);
  }
  pointAt(null);
}

function startGraph(svg) {
  const graph = readGraph(Number(svg.dataset.most));
  let drawnAt;
  const redraw = () => {
    if (drawnAt !== svg.clientWidth) draw(svg, graph);
    drawnAt = svg.clientWidth;
  };
  addEventListener("resize", redraw);
  redraw();
}

search.addEventListener("input", filter);
addEventListener("hashchange", () => reveal(location.hash));
// Following the link that is already in the address raises no hashchange.
addEventListener("click", (event) => reveal(event.target.closest("a")?.getAttribute("href") ?? ""));
document.querySelectorAll("#graph").forEach(startGraph);
reveal(location.hash);
