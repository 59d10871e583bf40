// A table with search, filters, sorting and pages. Only one page of rows is ever in the document.
const PAGE_SIZE = 20;
const collator = new Intl.Collator(undefined, { numeric: true });

// Rows without a value come last in both directions.
function comparer(column, direction) {
  return ({ [column]: a }, { [column]: b }) => {
    if (a === null || b === null) return (a === null) - (b === null);
    return direction * (typeof a === "number" ? a - b : collator.compare(a, b));
  };
}

class Table {
  // `filters` gives, by the name of a menu, the values that a row has for it.
  constructor(name, rows, filters) {
    Object.assign(this, { name, rows, filters, byAddress: rows, shown: rows, page: 0, order: null });
    this.section = document.getElementById(name);
    this.controls = [...this.section.querySelectorAll("[name]")];
    this.headings = [...this.section.querySelectorAll("th[data-column]")];
  }

  part(className) {
    return this.section.querySelector(`.${className}`);
  }

  control(name) {
    return this.controls.find((control) => control.name === name);
  }

  start(firstOrder) {
    for (const name of Object.keys(this.filters)) this.fillMenu(name);
    this.listen();
    const saved = history.state?.[this.name];
    if (saved) this.restore(saved);
    this.sort(saved?.order ?? firstOrder);
    this.filter(saved?.page);
  }

  fillMenu(name) {
    const values = new Set();
    for (const row of this.rows) for (const value of this.filters[name](row)) values.add(value);
    this.control(name).append(...[...values].sort(collator.compare).map((value) => new Option(value, value)));
  }

  listen() {
    for (const control of this.controls) control.addEventListener("input", () => this.filter());
    for (const heading of this.headings) heading.addEventListener("click", () => this.sortBy(heading));
    this.part("previous").addEventListener("click", () => this.turnTo(this.page - 1));
    this.part("next").addEventListener("click", () => this.turnTo(this.page + 1));
    this.part("reset").addEventListener("click", () => {
      this.clearControls();
      this.filter();
      this.control("search").focus();
    });
    addEventListener("hashchange", () => this.save()); // a jump within the page has a history entry of its own
  }

  // Browsers refill controls after Back without telling the script. So that is off, and the history holds them.
  state() {
    const values = this.controls.map((control) => (control.type === "checkbox" ? control.checked : control.value));
    return { values, order: this.order, page: this.page };
  }

  restore({ values }) {
    this.controls.forEach((control, index) => {
      control[control.type === "checkbox" ? "checked" : "value"] = values[index];
      if (control.selectedIndex === -1) control.value = ""; // the file has been written anew, without that choice
    });
  }

  save() {
    try {
      history.replaceState({ ...history.state, [this.name]: this.state() }, "");
    } catch {
      // Some browsers limit how often. An older state is still a consistent one.
    }
  }

  clearControls() {
    for (const control of this.controls) control[control.type === "checkbox" ? "checked" : "value"] = "";
  }

  sortBy(heading) {
    const { column, first } = heading.dataset;
    this.sort({ column, direction: column === this.order.column ? -this.order.direction : Number(first ?? 1) });
    this.filter();
  }

  sort(order) {
    this.order = order;
    // Always from the same order, so that ties fall the same way after Back.
    this.rows = [...this.byAddress].sort(comparer(order.column, order.direction));
    for (const heading of this.headings) {
      if (heading.dataset.column !== order.column) heading.removeAttribute("aria-sort");
      else heading.setAttribute("aria-sort", order.direction > 0 ? "ascending" : "descending");
    }
  }

  conditions() {
    const chosen = Object.keys(this.filters).map((name) => [name, this.control(name).value]).filter(([, v]) => v);
    const words = searchWords(this.control("search").value);
    return [
      ...chosen.map(([name, value]) => (row) => this.filters[name](row).includes(value)),
      // Folded at the first search, so that a large report opens sooner.
      ...words.map((word) => (row) => (row.text ??= folded(this.textOf(row))).includes(word)),
    ];
  }

  filter(page = 0) {
    const conditions = this.conditions();
    this.shown = this.rows.filter((row) => conditions.every((holds) => holds(row)));
    this.show(page);
  }

  turnTo(page) {
    this.show(page);
    if (this.part("count").getBoundingClientRect().top < 0) this.part("count").scrollIntoView();
  }

  show(wanted) {
    const pages = Math.max(Math.ceil(this.shown.length / PAGE_SIZE), 1);
    this.page = Math.min(Math.max(wanted, 0), pages - 1);
    const rows = this.shown.slice(this.page * PAGE_SIZE, (this.page + 1) * PAGE_SIZE);
    this.part("rows").replaceChildren(...rows.map((row) => element("tr", {}, ...this.cellsOf(row))));
    this.part("position").textContent = `Page ${number(this.page + 1)} of ${number(pages)}`;
    this.part("previous").disabled = this.page === 0;
    this.part("next").disabled = this.page === pages - 1;
    this.part("pages").hidden = pages === 1;
    this.part("no-match").hidden = this.shown.length > 0 || this.rows.length === 0;
    this.part("no-rows").hidden = this.rows.length > 0;
    this.showCounts();
    this.save();
  }

  showCounts() {
    this.part("count").textContent = `${number(this.shown.length)} of ${number(this.rows.length)} ${this.name}`;
  }
}
