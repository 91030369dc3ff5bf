// Choosing a table in the picture dims all but its neighbours, and narrows the list of references to its own.

function enlivenDiagram(section, showFindings) {
  const pictures = section.querySelector(".pictures");
  const nodes = [...section.querySelectorAll(".node")];
  const findingsButton = section.querySelector("#chosen-findings");
  const hint = section.querySelector("#choice-hint");
  let chosen = null;

  function choose(node) {
    chosen = node === chosen ? null : node;
    const table = chosen?.dataset.table;
    const near = new Set();
    for (const link of section.querySelectorAll("[data-source]")) {
      const ends = [link.dataset.source, link.dataset.target];
      const touches = ends.includes(table);
      if (touches) for (const end of ends) near.add(end);
      if (link.matches("tr")) link.hidden = chosen !== null && !touches;
      else link.classList.toggle("near", touches);
    }
    for (const other of nodes) {
      other.classList.toggle("near", near.has(other.dataset.table));
      other.ariaPressed = other === chosen;
    }
    pictures.classList.toggle("choosing", chosen !== null);
    if (chosen) section.querySelector("details").open = true;
    hint.hidden = chosen !== null;
    findingsButton.hidden = !chosen?.hasAttribute("data-has-findings");
    findingsButton.textContent = `Show the findings of ${table}`;
  }

  // The picture is one stop for Tab; the arrow keys move within it.
  function moveTo(node) {
    for (const other of nodes) other.tabIndex = other === node ? 0 : -1;
    return node;
  }

  for (const [index, node] of nodes.entries()) {
    node.role = "button";
    node.ariaPressed = false;
    node.addEventListener("click", () => choose(moveTo(node)));
    node.addEventListener("keydown", (event) => {
      const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
      if (step) moveTo(nodes.at((index + step) % nodes.length)).focus();
      else if (event.key === "Enter" || event.key === " ") choose(node);
      else if (event.key === "Escape") choose(null);
      else return;
      event.preventDefault();
    });
  }
  moveTo(nodes[0]);
  hint.hidden = false;
  findingsButton.addEventListener("click", () => showFindings({ table: chosen.dataset.table }));
}
