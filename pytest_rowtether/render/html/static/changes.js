// Draws the changed rows and cells.

function changesView({ changes }) {
  const tones = { "Row added": "good", "Row removed": "bad", "Likely renamed": "warn" };
  const cell = (...children) => element("td", "", ...children);
  const spanning = (columns, ...children) => Object.assign(cell(...children), { colSpan: columns });

  function side(label, tag, value) {
    const made = cell(value ? code(element(tag, "", value)) : element("span", "muted", value === null ? "absent" : "empty"));
    made.dataset.label = label;
    return made;
  }

  function drawChange(at) {
    const { kind, table, row, field, before, after, note, values } = entryOf(changes, at);
    const fields = values.map(([name, value]) => [code(name), " ", code(element("ins", "", value))]);
    const what = field
      ? [cell(code(field), note && small(note)), side("Before", "del", before), side("After", "ins", after)]
      : [spanning(3, fields.length && fold(`${fields.length} ${fields.length === 1 ? "value" : "values"}`, list("values", fields)))];
    return element("tr", "", cell(badge(tones[kind] ?? "quiet", kind)), cell(element("b", "", row), small(table)), ...what);
  }

  return {
    count: (entries) => entries.length,
    lines: (entries) => entries,
    key: (at) => ["table", "kind", "field", "before", "after"].map((name) => changes[name][at]).join(" ").trim(),
    title: (at) => ["table", "kind", "field"].map((name) => changes[name][at]).filter(Boolean).join(" · "),
    text: (at) => ["kind", "table", "row", "field", "before", "after", "values"].map((name) => changes[name][at]).join("\n"),
    draw: (groups) =>
      groups.flatMap(({ lines, rest }) => [...lines.map(drawChange), ...(rest ? [element("tr", "rest", cell(), spanning(4, rest))] : [])]),
  };
}
