// Pointing at a node marks all that it rests on, and names that too, since a graph may be taller than the window.
for (const figure of all("figure")) {
  const nodes = all(".node", figure), edges = all(".edge", figure), caption = figure.querySelector(".pointed p");
  const anchorOf = (node) => node.getAttribute("href").slice(1);
  const ends = (edge) => edge.dataset.ends.split(" ");

  function point(node) {
    const reached = new Set(node ? [anchorOf(node)] : []);
    for (const anchor of reached) {
      for (const [start, end] of edges.map(ends)) if (end === anchor) reached.add(start);
    }
    for (const edge of edges) edge.classList.toggle("near", reached.has(ends(edge)[1]));
    for (const other of nodes) other.classList.toggle("near", reached.has(anchorOf(other)));
    figure.classList.toggle("pointing", Boolean(node));
    caption.hidden = !node;
    if (!node) return;
    const names = all(".node.near", figure).filter((other) => other !== node)
      .map((other) => other.dataset.name + (other.matches(".cited") ? " (cited)" : ""));
    caption.textContent = `${node.dataset.name} rests on ${names.join("; ") || "nothing else that is drawn"}.`;
  }

  for (const node of nodes) {
    for (const event of ["mouseenter", "focus"]) node.addEventListener(event, () => point(node));
    for (const event of ["mouseleave", "blur"]) node.addEventListener(event, () => point(null));
  }
}
