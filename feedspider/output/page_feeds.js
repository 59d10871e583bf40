// The table of feeds. Ticks are one more filter, so the download is always what the table lists.
function feedOf([url, title, organization, groups, code, status, lastEntry, siteUrl, failure, sites]) {
  return {
    url, groups, status, siteUrl, failure, sites,
    title: title || url,
    organization: organization || null,
    group: groups[0] ?? null,
    language: languageName(code),
    lastEntry: lastEntry || null,
    text: null,
  };
}

class FeedTable extends Table {
  ticked = new Set(); // addresses

  textOf(feed) {
    return [feed.title, feed.url, feed.siteUrl, feed.organization, ...feed.sites].join(" ");
  }

  cellsOf(feed) {
    const failure = feed.failure ? [element("small", { className: "failing" }, `failing: ${feed.failure}`)] : [];
    return [
      cell("tick", element("label", {}, this.tickOf(feed))),
      cell("name", link(feed.url, feed.title), small(feed.url), ...failure),
      cell("extra", feed.organization ?? ""),
      cell("extra", feed.groups.join(", ")),
      cell("extra", feed.language),
      cell("status", feed.status),
      cell("date", day(feed.lastEntry, "no date")),
    ];
  }

  tickOf(feed) {
    const tick = element("input", { type: "checkbox", checked: this.ticked.has(feed.url), autocomplete: "off" });
    tick.setAttribute("aria-label", `Tick ${feed.title}`);
    tick.addEventListener("change", () => {
      this.ticked[tick.checked ? "add" : "delete"](feed.url);
      if (this.control("ticked").checked) return this.filter(this.page);
      this.showCounts(); // the rows stay, and so does the keyboard's focus
      return this.save();
    });
    return tick;
  }

  conditions() {
    const onlyTicked = this.control("ticked").checked ? [(feed) => this.ticked.has(feed.url)] : [];
    return [...onlyTicked, ...super.conditions()];
  }

  listen() {
    super.listen();
    this.part("download").addEventListener("click", () => downloadOpml(this.shown, this.control("group").value));
    this.part("list-ticked").addEventListener("click", () => {
      this.clearControls();
      this.control("ticked").checked = true;
      this.filter();
    });
    this.part("untick").addEventListener("click", () => {
      this.ticked.clear();
      this.control("ticked").checked = false;
      this.filter(this.page);
    });
  }

  state() {
    return { ...super.state(), ticked: [...this.ticked] };
  }

  restore(saved) {
    super.restore(saved);
    const urls = new Set(saved.ticked);
    this.ticked = new Set(this.rows.map((feed) => feed.url).filter((url) => urls.has(url)));
  }

  showCounts() {
    super.showCounts();
    const { length } = this.shown;
    this.part("download").textContent = `Download ${number(length)} ${length === 1 ? "feed" : "feeds"} as OPML`;
    this.part("download").disabled = !length;
    this.part("list-ticked").disabled = this.part("untick").disabled = !this.ticked.size;
    const hidden = this.ticked.size && this.ticked.size - this.shown.filter((feed) => this.ticked.has(feed.url)).length;
    const warning = hidden ? `; ${number(hidden)} hidden by the filters, and not in the download` : "";
    this.part("ticks").textContent = `${number(this.ticked.size)} ticked${warning}`;
  }
}

new FeedTable("feeds", data.feeds.map(feedOf), {
  group: (feed) => feed.groups,
  language: (feed) => [feed.language],
  status: (feed) => (feed.failure ? [feed.status, "failing"] : [feed.status]),
}).start({ column: "title", direction: 1 });
