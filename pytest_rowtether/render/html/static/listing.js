// A list that can be searched, filtered and paged. Only one page is ever in the document.

const PAGE_SIZE = 40;
const PRINTED_SIZE = 1000;
const FOLD_ABOVE = 10; // a larger group shows only its first few entries
const FOLD_TO = 5;

class Listing {
  // `columns` holds one array for each property of the entries, which are known by their positions. `view` has:
  //   draw(groups)     the elements of one page
  //   lines(entries)   those of a group's entries that take a line
  //   count(entries)   how many of them count
  //   text(entry)      what the search finds it by
  //   key(entry)       what the address calls its group, which must not depend on its position
  //   title(entry)     what people call its group
  constructor(root, columns, view) {
    Object.assign(this, { root, columns, view, name: root.dataset.list });
    this.all = Array.from(columns.group.keys());
    this.search = root.querySelector("input");
    this.selects = [...root.querySelectorAll("select")];
    this.turners = root.querySelectorAll("[data-turn]");
    this.clear = root.querySelector("[data-clear]");
    for (const select of this.selects) this.offerChoices(select);
    // Typing a word is one step of the history, not one for each letter.
    root.addEventListener("input", ({ target }) => {
      if (!target.name) return;
      const { page, group, ...others } = this.chosen; // a new search or filter is of the whole list
      this.choose({ ...others, [target.name]: target.value }, target === this.search && "search" in others);
    });
    this.clear.addEventListener("click", () => {
      this.choose({});
      this.search.focus();
    });
    this.only = root.querySelector(".only");
    this.only.addEventListener("click", () => {
      const { page, group, ...others } = this.chosen;
      this.choose(others);
      this.search.focus();
    });
    for (const turner of this.turners) turner.addEventListener("click", () => this.turn(Number(turner.dataset.turn)));
    addEventListener("beforeprint", () => this.draw(this.paged(PRINTED_SIZE, Infinity), 0));
    addEventListener("afterprint", () => this.draw(this.pages, this.page));
    root.hidden = false;
    address.watch(() => this.follow(address.of(this.name)));
  }

  offerChoices(select) {
    const counts = new Map();
    for (const value of this.columns[select.name]) if (value) counts.set(value, (counts.get(value) ?? 0) + 1);
    const values = [...counts.keys()];
    if (select.name === "table" || select.name === "rule") values.sort(new Intl.Collator("en", { numeric: true }).compare);
    for (const value of values) select.add(new Option(`${value} (${number(counts.get(value))})`, value));
    select.hidden = !counts.size;
  }

  choose(chosen, amend = false) {
    address.set(this.name, chosen, { section: this.root.closest("section").id, amend });
  }

  follow(chosen) {
    if (JSON.stringify(chosen) === JSON.stringify(this.chosen)) return;
    this.chosen = chosen;
    const { search = "", group, page } = chosen;
    const first = group ? this.all.find((at) => this.view.key(at) === group) : undefined;
    const isOneGroup = first !== undefined;
    let matches = isOneGroup ? this.all.filter((at) => this.columns.group[at] === this.columns.group[first]) : this.all;
    this.only.hidden = !group;
    this.only.textContent = isOneGroup ? `× Only: ${this.view.title(first)}` : "× What the link named is not in this report.";
    for (const select of this.selects) {
      select.value = chosen[select.name] ?? "";
      select.value ||= ""; // an address may name what this report does not have
      const [column, value] = [this.columns[select.name], select.value];
      select.classList.toggle("set", value !== "");
      if (value) matches = matches.filter((at) => column[at] === value);
    }
    if (this.search.value !== search) this.search.value = search;
    for (const word of search.toLowerCase().split(/\s+/).filter(Boolean)) {
      this.texts ??= this.all.map((at) => this.view.text(at).toLowerCase());
      matches = matches.filter((at) => this.texts[at].includes(word));
    }
    this.clear.hidden = !group && !search && !this.selects.some((select) => select.value);
    this.root.classList.toggle("short", this.all.length <= FOLD_ABOVE && this.clear.hidden);
    this.matches = matches;
    this.pages = this.paged(PAGE_SIZE, isOneGroup ? Infinity : FOLD_ABOVE);
    this.page = this.within(parseInt(page) - 1 || 0);
    this.draw(this.pages, this.page);
  }

  // Pages of about `size` lines. A group is split only if it fills a page by itself.
  paged(size, foldAbove) {
    const pages = [[]];
    let room = size;
    for (const [group, members] of Map.groupBy(this.matches, (at) => this.columns.group[at])) {
      const lines = this.view.lines(members);
      const shown = lines.length > foldAbove ? lines.slice(0, FOLD_TO) : lines;
      for (let start = 0; start === 0 || start < shown.length; start += size) {
        if (room <= 0) {
          pages.push([]);
          room = size;
        }
        const part = shown.slice(start, start + size);
        pages.at(-1).push({ group, members, lines: part, folded: shown !== lines && lines.length });
        room -= part.length || 1;
      }
    }
    return pages;
  }

  within(page) {
    return Math.min(Math.max(page, 0), this.pages.length - 1);
  }

  turn(step) {
    const page = this.within(this.page + step);
    this.choose({ ...this.chosen, page: page && page + 1 });
    if (this.root.getBoundingClientRect().top < 0) this.root.scrollIntoView();
  }

  draw(pages, page) {
    const groups = pages[page].map(({ folded, ...shown }) => ({
      ...shown,
      rest: folded && button(`Show all ${number(folded)}`, () => this.unfold(this.view.key(shown.members[0]))),
    }));
    this.root.querySelector(".groups").replaceChildren(...this.view.draw(groups));
    const total = this.view.count(this.all);
    const all = `${number(total)} ${total === 1 ? this.name.slice(0, -1) : this.name}`;
    const share = this.clear.hidden ? all : `${number(this.view.count(this.matches))} of ${all}`;
    const place = pages.length > 1 ? ` · page ${number(page + 1)} of ${number(pages.length)}` : "";
    this.root.querySelector("[role=status]").textContent = share + place;
    for (const turner of this.turners) {
      turner.hidden = pages.length === 1;
      turner.ariaDisabled = this.within(page + Number(turner.dataset.turn)) === page; // `disabled` would drop the focus
    }
  }

  unfold(group) {
    const { page, ...others } = this.chosen;
    this.choose({ ...others, group });
    reveal(this.root.id);
  }
}
