"use strict";
// Only one page of rows is ever in the document, and text from feeds goes in only as text.
const PAGE = 20;
const byId = (id) => document.getElementById(id);
const feeds = JSON.parse(byId("data").textContent).map(([url, title, organization, groups, language, status, last, site]) => (
  { url, title: title || url, organization, groups, language, status, last, site, text: `${title} ${url} ${organization}`.toLowerCase() }
));
const FILTERS = ["groups", "language", "status"];
const ticked = new Set();
let shown = feeds;
let page = 0;

function element(tag, text, ...children) {
  const made = document.createElement(tag);
  made.textContent = text;
  made.append(...children);
  return made;
}

function row(feed) {
  const tick = Object.assign(element("input", ""), { type: "checkbox", checked: ticked.has(feed), ariaLabel: `Tick ${feed.title}` });
  tick.addEventListener("change", () => {
    ticked[tick.checked ? "add" : "delete"](feed);
    showCounts();
  });
  const link = element("a", feed.title);
  if (/^https?:/.test(feed.url)) link.href = feed.url;
  const cells = [feed.organization, feed.groups, feed.language, feed.status, feed.last].map((text) => element("td", text));
  return element("tr", "", element("td", "", tick), element("td", "", link, element("small", feed.url)), ...cells);
}

function showCounts() {
  const number = (n) => n.toLocaleString("en");
  byId("count").textContent = `${number(shown.length)} of ${number(feeds.length)} feeds`;
  byId("download").textContent = `Download ${ticked.size ? `${number(ticked.size)} ticked` : `these ${number(shown.length)}`} as OPML`;
  byId("download").disabled = !(ticked.size || shown.length);
  byId("untick").hidden = !ticked.size;
}

function show(wanted) {
  const pages = Math.max(Math.ceil(shown.length / PAGE), 1);
  page = Math.min(Math.max(wanted, 0), pages - 1);
  byId("table").tBodies[0].replaceChildren(...shown.slice(page * PAGE, (page + 1) * PAGE).map(row));
  byId("position").textContent = `Page ${page + 1} of ${pages}`;
  byId("previous").disabled = page === 0;
  byId("next").disabled = page === pages - 1;
  showCounts();
}

function filter() {
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const chosen = FILTERS.map((name) => [name, byId(name).value]).filter(([, value]) => value);
  shown = feeds.filter((feed) => words.every((word) => feed.text.includes(word))
    && chosen.every(([name, value]) => feed[name].split(" ").includes(value)));
  show(0);
}

function sortBy(heading) {
  const direction = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of heading.parentElement.children) other.ariaSort = null;
  heading.ariaSort = direction > 0 ? "ascending" : "descending";
  for (const feed of feeds) feed.key = feed[heading.dataset.column].toLowerCase();
  feeds.sort((a, b) => direction * (a.key < b.key ? -1 : a.key > b.key ? 1 : 0));
  filter();
}

function download() {
  const quoted = (text) => `"${text.replace(/[&<>"]/g, (c) => `&#${c.charCodeAt(0)};`)}"`;
  const folders = new Map();
  for (const feed of ticked.size ? ticked : shown) {
    const name = byId("groups").value && !ticked.size ? byId("groups").value : feed.groups.split(" ")[0] || "other";
    if (!folders.has(name)) folders.set(name, []);
    folders.get(name).push(`<outline type="rss" text=${quoted(feed.title)} xmlUrl=${quoted(feed.url)} htmlUrl=${quoted(feed.site)}/>\n`);
  }
  const body = [...folders].map(([name, lines]) => `<outline text=${quoted(name)}>\n${lines.join("")}</outline>\n`).join("");
  const text = `<?xml version="1.0" encoding="UTF-8"?>\n<opml version="2.0">\n<head><title>feedspider</title></head>\n<body>\n${body}</body>\n</opml>\n`;
  const href = URL.createObjectURL(new Blob([text], { type: "text/x-opml" }));
  Object.assign(element("a", ""), { href, download: "feeds.opml" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

for (const name of FILTERS) {
  const values = new Set([...new Set(feeds.map((feed) => feed[name]))].flatMap((value) => value.split(" ")).filter(Boolean));
  byId(name).append(...[...values].sort().map((value) => element("option", value)));
  byId(name).addEventListener("change", filter);
}
for (const heading of document.querySelectorAll("th[data-column]")) heading.addEventListener("click", () => sortBy(heading));
byId("search").addEventListener("input", filter);
byId("previous").addEventListener("click", () => show(page - 1));
byId("next").addEventListener("click", () => show(page + 1));
byId("download").addEventListener("click", download);
byId("untick").addEventListener("click", () => {
  ticked.clear();
  show(page);
});
filter();
