// The table of sites.
function siteOf([site, organization, groups, verdict, detail, feeds, visited, substitute]) {
  const [outcome, meaning] = data.outcomes[verdict];
  return { site, organization, groups, outcome, meaning, detail, feeds, substitute, visited: visited || null, text: null };
}

class SiteTable extends Table {
  textOf(site) {
    return [site.site, site.organization, site.outcome, site.detail, site.substitute].join(" ");
  }

  cellsOf(site) {
    const why = [site.meaning];
    if (site.detail) why.push(small(`Details: ${site.detail}`));
    if (site.substitute) why.push(small("Substitute to follow: ", link(site.substitute, site.substitute)));
    return [
      cell("name", link(`http://${site.site}/`, site.site), small(site.organization)),
      cell("outcome", site.outcome),
      cell("why", ...why),
      cell("amount", number(site.feeds)),
      cell("date", day(site.visited, "no visit")),
    ];
  }
}

new SiteTable("sites", data.sites.map(siteOf), {
  group: (site) => site.groups,
  outcome: (site) => [site.outcome],
}).start({ column: "site", direction: 1 });
