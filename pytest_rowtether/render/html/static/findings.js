// Draws the findings: one card for each cause, with the places where it shows.

function findingsView({ causes, places, findings }, possibleUses) {
  const count = (items) => items.reduce((sum, at) => sum + Boolean(findings.id[at]), 0);
  const sizes = new Array(causes.title.length).fill(0);
  for (const [at, id] of findings.id.entries()) if (id) sizes[findings.group[at]]++;

  function drawPlace(at, index, lines) {
    const { table, row, field, detail, file } = entryOf(places, findings.place[at]);
    const isRepeated = file === places.file[findings.place[lines[index - 1]]];
    const name = row ? [table && `${table} › `, element("b", "", row)] : [];
    const words = [name, field ? [code(field)] : [], detail.join("") ? prose(detail) : []].filter((part) => part.length);
    if (!words.length) return file && element("span", "", file);
    return [element("span", "", ...words.flatMap((part, rank) => [rank && " · ", ...part])), !isRepeated && small(file)];
  }

  // For programmers: the rules, their pages of the manual, and each finding's own message and id.
  function drawOrigin(cause, members, lines) {
    const shown = new Set([-1, ...lines.map((at) => findings.place[at])]);
    const own = members.filter((at) => findings.id[at] && shown.has(findings.place[at])).slice(0, 2 * PAGE_SIZE);
    const pages = cause.rules.map(([, page]) => page).filter(Boolean);
    const names = cause.rules.map(([name]) => name);
    const origin = fold(
      `Found by ${names.slice(0, 4).join(", ")}${names.length > 4 ? ` and ${number(names.length - 4)} more` : ""}`,
      list("", [
        ...pages.map((page) => ["In RowTether's manual: ", /^https?:/.test(page) ? link(page, page) : code(page)]),
        ...own.map((at) => [`${findings.rule[at]}: ${findings.message[at]} `, code(`rowtether explain ${findings.id[at]}`)]),
      ]),
    );
    origin.classList.add("origin");
    return origin;
  }

  // A page that is not served securely has no clipboard, so the list is shown selected as well.
  function drawActions(cause, group) {
    const actions = element("div", "actions", link("Link to this cause", `#findings?findings.group=${cause.key}`));
    const copy = () => {
      const own = new Set(findings.place.filter((place, at) => place >= 0 && findings.group[at] === group));
      const lines = [...own].map((at) => {
        const { table, row, field, detail, file } = entryOf(places, at);
        return `• ${[row && `${table} › ${row}`, field, file, detail.join("")].filter(Boolean).join(" · ")}`;
      });
      const box = actions.querySelector("textarea") ?? actions.appendChild(element("textarea"));
      Object.assign(box, { readOnly: true, ariaLabel: "The places of this cause" });
      box.value = [`${cause.label}: ${cause.title.join("")}`, cause.advice.join(""), ...lines].filter(Boolean).join("\n");
      box.select();
      navigator.clipboard?.writeText(box.value).catch(() => {});
    };
    actions.append(button("Copy list", copy));
    return actions;
  }

  function drawCause({ group, members, lines, rest }) {
    const cause = entryOf(causes, group);
    const isPartial = count(members) < sizes[group];
    // A filter can leave only findings that the title sums up. Their own words then say why they match.
    const messages = isPartial && !lines.length && members.slice(0, PAGE_SIZE).map((at) => findings.message[at]);
    const drawn = (messages || lines.map(drawPlace)).filter(Boolean);
    const share = isPartial && small(`${number(count(members))} of ${number(sizes[group])} match`);
    const body = element(
      "div",
      "",
      element("h4", "", ...prose(cause.title)),
      cause.advice.join("") && element("p", "advice", ...prose(cause.advice)),
      drawn.length && list("places", drawn),
      rest && element("p", "rest", rest),
      cause.possible.length && element("div", "possible", fold(`${possibleUses} (${number(cause.possible_count)})`, list("", cause.possible))),
      cause.rules.length && drawOrigin(cause, members, lines),
      drawActions(cause, group),
    );
    const [worst, ...others] = cause.label.split(", ");
    const remarks = [...others.map((other) => `+ ${other}`), cause.change].filter(Boolean).map((text) => small(text));
    const level = element("div", "level", badge("", worst), ...remarks, share);
    return element("article", `cause ${cause.tone}`, level, body);
  }

  return {
    count,
    key: (at) => causes.key[findings.group[at]],
    title: (at) => causes.title[findings.group[at]].join(""),
    lines(items) {
      const seen = new Set([-1]);
      return items.filter((at) => !seen.has(findings.place[at]) && seen.add(findings.place[at]));
    },
    text(at) {
      const [group, place] = [findings.group[at], findings.place[at]];
      const own = ["level", "change", "rule", "table", "message", "id"].map((name) => findings[name][at]);
      const where = place < 0 ? [] : ["table", "row", "field", "file"].map((name) => places[name][place]);
      return [...own, ...where, causes.title[group].join(""), causes.possible[group]].join("\n");
    },
    draw: (groups) =>
      groups.flatMap((shown, index) => {
        const heading = causes.heading[shown.group];
        const isFirst = heading && heading !== causes.heading[groups[index - 1]?.group];
        return isFirst ? [element("h3", "", heading), drawCause(shown)] : drawCause(shown);
      }),
  };
}
