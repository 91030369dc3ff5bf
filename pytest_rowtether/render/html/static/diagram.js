// Choosing a table in the picture dims all but its neighbours, and narrows the list of references to its own.

function enlivenDiagram(section) {
  const pictures = section.querySelector(".pictures");
  const nodes = [...section.querySelectorAll(".node")];
  const choice = section.querySelector(".choice");
  const choose = (table) => address.set("references", { table }, { section: "references" });
  const worst = [...pictures.firstElementChild.querySelectorAll(".edge")].at(-1) ?? nodes[0]; // it is drawn last
  let chosen;

  // For a picture that is larger than its frame.
  function centreOn(part) {
    const [box, frame] = [part.getBoundingClientRect(), pictures.getBoundingClientRect()];
    pictures.scrollBy(box.x + (box.width - frame.width) / 2 - frame.x, box.y + (box.height - frame.height) / 2 - frame.y);
  }

  address.watch(() => {
    const node = nodes.find((node) => node.dataset.table === address.of("references").table) ?? null;
    if (node === chosen) return;
    chosen = node;
    const table = node?.dataset.table;
    const near = new Set();
    for (const link of section.querySelectorAll("[data-source]")) {
      const ends = [link.dataset.source, link.dataset.target];
      const touches = ends.includes(table);
      if (touches) for (const end of ends) near.add(end);
      if (link.matches("tr")) link.hidden = node !== null && !touches;
      else link.classList.toggle("near", touches);
    }
    for (const other of nodes) {
      other.classList.toggle("near", near.has(other.dataset.table));
      other.ariaPressed = other === node;
    }
    pictures.classList.toggle("choosing", node !== null);
    if (node) section.querySelector("details").open = true;
    centreOn(node ?? worst);
    const showAll = () => {
      choose(null);
      moveTo(node).focus();
    };
    choice.replaceChildren(
      ...(node
        ? [element("span", "", "Showing the references of ", element("b", "", table)), button("Show all tables", showAll)]
        : ["Choose a table to see only its references."]),
    );
    if (node?.dataset.findings) choice.append(link("Show its findings", node.dataset.findings));
  });

  // The picture is one stop for Tab; the arrow keys move within it.
  function moveTo(node) {
    for (const other of nodes) other.tabIndex = other === node ? 0 : -1;
    return node;
  }

  for (const [index, node] of nodes.entries()) {
    const toggle = () => choose(moveTo(node) === chosen ? null : node.dataset.table);
    node.role = "button";
    node.addEventListener("click", toggle);
    node.addEventListener("focus", () => node.matches(":focus-visible") && node.scrollIntoView({ block: "nearest", inline: "nearest" }));
    node.addEventListener("keydown", (event) => {
      const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
      if (step) moveTo(nodes.at((index + step) % nodes.length)).focus();
      else if (event.key === "Enter" || event.key === " ") toggle();
      else if (event.key === "Escape") choose(null);
      else return;
      event.preventDefault();
    });
  }
  moveTo(chosen ?? nodes[0]);
  choice.hidden = false;
}
