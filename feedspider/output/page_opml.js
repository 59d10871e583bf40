// The download.
const quoted = (text) => `"${text.replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`)}"`;

function outline(feed) {
  const site = isWebAddress(feed.siteUrl) ? ` htmlUrl=${quoted(feed.siteUrl)}` : "";
  return `<outline type="rss" text=${quoted(feed.title)} xmlUrl=${quoted(feed.url)}${site}/>\n`;
}

function opml(feeds, chosenGroup) {
  const folders = new Map();
  for (const feed of feeds) {
    const name = chosenGroup || feed.groups[0] || "other";
    if (!folders.has(name)) folders.set(name, []);
    folders.get(name).push(outline(feed));
  }
  const body = [...folders].map(([name, lines]) => `<outline text=${quoted(name)}>\n${lines.join("")}</outline>\n`);
  const head = '<?xml version="1.0" encoding="UTF-8"?>\n<opml version="2.0">\n<head><title>feedspider</title></head>';
  return `${head}\n<body>\n${body.join("")}</body>\n</opml>\n`;
}

function downloadOpml(feeds, chosenGroup) {
  const href = URL.createObjectURL(new Blob([opml(feeds, chosenGroup)], { type: "text/x-opml" }));
  element("a", { href, download: "feeds.opml" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}
