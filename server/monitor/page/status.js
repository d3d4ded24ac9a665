// Clients' text goes only into textContent, never into markup.

const byId = (id) => document.getElementById(id);
// A relative URL would inherit a user and password in the page's address, which fetch refuses.
const api = (path) => new URL("api/" + path, location.origin + location.pathname);
const who = (owner) => (owner.User === owner.RealUser ? owner.User : `${owner.User} via ${owner.RealUser}`);

function duration(ms) {
  if (ms < 1000) return `${Math.max(ms, 0).toFixed(ms < 10 ? 1 : 0)} ms`;
  if (ms < 60e3) return `${(ms / 1000).toFixed(1)} s`;
  return ms < 3600e3 ? `${(ms / 60e3).toFixed(1)} min` : `${(ms / 3600e3).toFixed(1)} h`;
}

// write leaves unchanged text alone, so that it stays selected.
function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function draw(parent, name, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.textContent = text;
  return parent.appendChild(element);
}

// drawGraph puts each stage one column to the right of the last stage that it needs.
function drawGraph(parent, stages, live) {
  const width = 220, height = 66, across = width + 40, down = height + 12;
  const svg = draw(parent, "svg", { role: "img", "aria-label": "Stages" });
  const places = new Map(), filled = [];
  for (const stage of stages) {
    const needs = (stage.Needs ?? []).map((id) => places.get(id));
    const column = Math.max(-1, ...needs.map((need) => need.column)) + 1;
    filled[column] = (filled[column] ?? 0) + 1;
    const x = 1 + column * across, y = 1 + (filled[column] - 1) * down;
    places.set(stage.ID, { column, x, y });
    for (const need of needs) {
      const from = need.y + height / 2, to = y + height / 2;
      svg.prepend(draw(svg, "path", { d: `M${need.x + width},${from} H${x - 40} C${x - 20},${from} ${x - 20},${to} ${x},${to}` }));
    }
    const state = ["waiting", live ? "running" : "stopped", "finished"][stage.State];
    const done = state === "finished" ? 1 : stage.Done / Math.max(stage.Total, 1);
    const box = draw(svg, "svg", { class: `stage ${state}`, x, y, width, height });
    draw(box, "title", {}, stage.Label);
    draw(box, "rect", { class: "box", width, height });
    draw(box, "rect", { class: "bar", y: height - 5, width: width * done, height: 5 });
    draw(box, "text", { class: "label", x: 8, y: 18 }, `${stage.ID}. ${stage.Label}`);
    draw(box, "text", { x: 8, y: 36 }, stage.State ? `${state}, ${stage.Done}/${stage.Total}, ${duration(stage.Elapsed / 1e6)}` : state);
    draw(box, "text", { x: 8, y: 53 }, `${stage.Rows.toLocaleString()} ${stage.Rows === 1 ? "row" : "rows"}`);
  }
  svg.setAttribute("width", filled.length * across - 38);
  svg.setAttribute("height", Math.max(...filled) * down - 10);
}

function newQuery(query) {
  const element = byId("query").content.firstElementChild.cloneNode(true);
  const button = element.querySelector("button");
  element.dataset.id = query.ID;
  element.open = query.State === "running";
  button.hidden = !element.open;
  button.onclick = async () => {
    button.disabled = true;
    const reply = await fetch(api("cancel?id=" + encodeURIComponent(query.ID)), { method: "POST" }).catch(() => null);
    button.disabled = Boolean(reply?.ok);
    if (!reply?.ok) write(element.querySelector(".error"), reply ? await reply.text() : "The server does not answer.");
  };
  return element;
}

function fillQuery(element, query) {
  const texts = {
    ".state": query.State, ".user": who(query), ".opening": query.Text, ".text": query.Text,
    ".id": `${query.ID} from ${query.Address}`, ".elapsed": duration(query.Elapsed / 1e6),
    time: new Date(query.Started).toLocaleTimeString(),
  };
  if (query.Error) texts[".error"] = query.Error;
  for (const [selector, text] of Object.entries(texts)) write(element.querySelector(selector), text);
  element.querySelector(".state").className = `state ${query.State}`;
  const graph = element.querySelector(".graph"), scrolled = graph.scrollLeft;
  graph.replaceChildren();
  if (query.Progress?.length) drawGraph(graph, query.Progress, query.State === "running");
  graph.scrollLeft = scrolled;
}

// showQueries keeps the elements that are there already, and with them what is open or being clicked.
function showQueries(list, queries) {
  const wanted = new Set(queries.map((query) => query.ID)), shown = new Map();
  for (const element of [...list.children]) {
    if (wanted.has(element.dataset.id)) shown.set(element.dataset.id, element);
    else element.remove();
  }
  queries.forEach((query, i) => {
    const element = shown.get(query.ID) ?? newQuery(query);
    if (!shown.has(query.ID) || query.State === "running") fillQuery(element, query);
    if (list.children[i] !== element) list.insertBefore(element, list.children[i] ?? null);
  });
}

function showSessions(sessions, now) {
  const body = byId("sessions"), since = (time) => duration(now - new Date(time));
  body.replaceChildren();
  for (const session of sessions) {
    const row = body.insertRow();
    for (const text of [who(session), session.Address, session.Database, since(session.Opened), since(session.LastUsed), session.ID]) {
      row.insertCell().textContent = text;
    }
  }
}

async function refresh() {
  try {
    const reply = await fetch(api("status"));
    if (!reply.ok) {
      write(byId("notice"), await reply.text());
      if (reply.status === 401) return; // asking again would count as failed log-ins
    } else {
      const status = await reply.json();
      write(byId("viewer"), [status.User, status.SeesAll ? "all users' queries" : "your own queries"].filter(Boolean).join(": "));
      write(byId("notice"), status.Draining ? "Shutting down." : "");
      showQueries(byId("running"), status.Running ?? []);
      showQueries(byId("recent"), status.Recent ?? []);
      showSessions(status.Sessions ?? [], new Date(status.Now));
    }
  } catch {
    write(byId("notice"), "The server does not answer.");
  }
  setTimeout(refresh, 1000);
}

refresh();
