// A list that can be searched, filtered and paged. Only one page is ever in the document.

const PAGE_SIZE = 25;
const FOLD_ABOVE = 6; // a larger group of like entries shows only its first few
const FOLD_TO = 3;

const number = (count) => count.toLocaleString("en-US");

// Children are appended as nodes or as text, so no data is ever parsed as markup.
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.filter(Boolean));
  return made;
}

function linkButton(text, action) {
  const button = element("button", "link", text);
  button.addEventListener("click", action);
  return button;
}

class Listing {
  // `columns` holds one array for each property; `drawRow` turns one entry into a table row.
  constructor(root, columns, drawRow) {
    Object.assign(this, { root, columns, drawRow });
    this.all = Array.from(Object.values(columns)[0].keys());
    this.search = root.querySelector("input");
    this.selects = [...root.querySelectorAll("select")];
    this.status = root.querySelector("[role=status]");
    this.turners = root.querySelectorAll("[data-turn]");
    this.clear = root.querySelector("[data-clear]");
    for (const select of this.selects) this.offerChoices(select);
    root.addEventListener("input", () => this.filter());
    this.clear.addEventListener("click", () => this.show({}));
    for (const button of this.turners) button.addEventListener("click", () => this.turn(Number(button.dataset.turn)));
    root.classList.toggle("short", this.all.length <= FOLD_ABOVE);
    root.hidden = false;
    this.filter();
  }

  offerChoices(select) {
    const counts = new Map();
    for (const value of this.columns[select.name]) if (value) counts.set(value, (counts.get(value) ?? 0) + 1);
    const order = new Intl.Collator("en", { numeric: true }).compare;
    for (const value of [...counts.keys()].sort(order)) select.add(new Option(`${value} (${number(counts.get(value))})`, value));
    select.hidden = !counts.size;
  }

  // Replaces every filter, and brings the list into view.
  show({ search = "", ...chosen }) {
    this.search.value = search;
    for (const select of this.selects) select.value = chosen[select.name] ?? "";
    this.filter();
    this.reveal();
  }

  reveal() {
    this.root.focus({ preventScroll: true });
    const top = this.root.getBoundingClientRect().top;
    if (top < 0 || top > innerHeight / 2) this.root.scrollIntoView();
  }

  filter(group = null) {
    let matches = group === null ? this.all : this.matches.filter((at) => this.columns.group[at] === group);
    for (const select of this.selects) {
      const [column, value] = [this.columns[select.name], select.value];
      select.classList.toggle("set", value !== "");
      if (value) matches = matches.filter((at) => column[at] === value);
    }
    for (const word of this.search.value.toLowerCase().split(/\s+/).filter(Boolean)) {
      this.texts ??= this.searchTexts();
      matches = matches.filter((at) => this.texts[at].includes(word));
    }
    this.clear.hidden = group === null && !this.search.value && !this.selects.some((select) => select.value);
    Object.assign(this, { matches, page: 0 });
    this.lines = this.columns.group && group === null ? this.folded() : matches;
    this.draw();
  }

  searchTexts() {
    const columns = Object.values(this.columns).filter((column) => typeof column[0] !== "number");
    return this.all.map((at) => columns.map((column) => column[at]).join("\n").toLowerCase());
  }

  // A line is an entry's position, or stands for the rest of a group.
  folded() {
    const groups = Map.groupBy(this.matches, (at) => this.columns.group[at]);
    if (groups.size === 1) return this.matches;
    return [...groups].flatMap(([group, members]) =>
      members.length > FOLD_ABOVE ? [...members.slice(0, FOLD_TO), { group, rest: members.length - FOLD_TO }] : members,
    );
  }

  get pages() {
    return Math.max(1, Math.ceil(this.lines.length / PAGE_SIZE));
  }

  pageAfter(step) {
    return Math.min(Math.max(this.page + step, 0), this.pages - 1);
  }

  turn(step) {
    if (this.pageAfter(step) === this.page) return;
    this.page = this.pageAfter(step);
    this.draw();
    if (this.root.getBoundingClientRect().top < 0) this.root.scrollIntoView();
  }

  draw() {
    const lines = this.lines.slice(this.page * PAGE_SIZE, (this.page + 1) * PAGE_SIZE);
    const rows = lines.map((line) => (typeof line === "number" ? this.drawRow(this.entry(line)) : this.drawRest(line)));
    this.root.querySelector("tbody").replaceChildren(...rows);
    const share = this.clear.hidden ? "in all" : `of ${number(this.all.length)} match`;
    const page = this.pages > 1 ? ` · page ${number(this.page + 1)} of ${number(this.pages)}` : "";
    this.status.textContent = `${number(this.matches.length)} ${share}${page}`;
    for (const button of this.turners) {
      button.hidden = this.pages === 1;
      button.ariaDisabled = this.pageAfter(Number(button.dataset.turn)) === this.page; // `disabled` would drop the focus
    }
  }

  entry(at) {
    return Object.fromEntries(Object.entries(this.columns).map(([name, column]) => [name, column[at]]));
  }

  drawRest({ group, rest }) {
    const open = () => {
      this.filter(group);
      this.reveal();
    };
    const cell = element("td", "", linkButton(`${number(rest)} more like these`, open));
    cell.colSpan = this.root.querySelectorAll("th").length - 1;
    return element("tr", "more", element("td"), cell);
  }
}
