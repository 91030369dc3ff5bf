// Unpacks the embedded lists, and says how each kind of entry is drawn.

const TONES = {
  Error: "bad",
  Warning: "warn",
  "Not evaluable": "unknown",
  Resolved: "good",
  "Row added": "good",
  "Row removed": "bad",
};
const listings = {};

const badge = (word) => element("span", `badge ${TONES[word] ?? "quiet"}`, word);
const code = (...parts) => element("code", "", ...parts);
const small = (...parts) => parts.some(Boolean) && element("small", "", parts.filter(Boolean).join(" · "));
const cell = (...children) => element("td", "", ...children);
const place = (table, row) => cell(element("b", "", row || table), row && small(table));
const showFindings = (filters) => listings.findings.show(filters);

function drawFinding(finding) {
  const kind = finding.severity || finding.state;
  const isPast = finding.change === "Resolved" || finding.change === "Not observed";
  return element(
    "tr",
    isPast ? "past" : "",
    isPast ? cell(badge(finding.change), small(`was: ${kind}`)) : cell(badge(kind), small(finding.change)),
    place(finding.table, finding.row),
    cell(finding.message, small(finding.note), small(finding.rule, finding.file, finding.id)),
  );
}

function drawRemovedKey(key) {
  const consumers = key.consumers.map((consumer) => element("li", "", consumer));
  if (key.more) {
    consumers.push(element("li", "", linkButton(`${number(key.more)} more`, () => showFindings({ search: key.row }))));
  }
  return element(
    "tr",
    "",
    cell(code(element("del", "", key.row)), small(key.table)),
    cell(key.renamed && code(element("ins", "", key.renamed)), small(key.note)),
    cell(consumers.length ? element("ul", "consumers", ...consumers) : element("span", "muted", "None found")),
  );
}

function drawChange(change) {
  const nothing = (value) => element("span", "muted", value === null ? "absent" : "empty");
  const side = (tag, value) => cell(change.field && (value ? code(element(tag, "", value)) : nothing(value)));
  return element(
    "tr",
    "",
    cell(badge(change.kind)),
    place(change.table, change.row),
    cell(change.field && code(change.field), small(change.note)),
    side("del", change.before),
    side("ins", change.after),
  );
}

async function unpack(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

const lists = await unpack(document.getElementById("lists").textContent);
for (const [name, drawRow] of Object.entries({ findings: drawFinding, keys: drawRemovedKey, cells: drawChange })) {
  const root = document.getElementById(`${name}-list`);
  if (root) listings[name] = new Listing(root, lists[name], drawRow);
}
for (const name of document.querySelectorAll("[data-filter]")) {
  name.replaceChildren(linkButton(name.textContent, () => showFindings({ [name.dataset.filter]: name.dataset.value })));
}
if (document.querySelector(".node")) enlivenDiagram(document.getElementById("references"), showFindings);
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches("input, select") || !listings.findings) return;
  event.preventDefault();
  listings.findings.search.focus();
});
for (const fallback of document.querySelectorAll(".without-script")) fallback.remove();
