// The page reads in full without this script, which adds the filter and the highlights.
const all = (selector, root = document) => [...root.querySelectorAll(selector)];

function filter(kind) {
  for (const button of all("#filter button")) button.setAttribute("aria-pressed", button.dataset.kind === kind);
  for (const item of all("[data-kinds]")) {
    const out = kind !== "" && !item.dataset.kinds.split(" ").includes(kind);
    if (item.matches(".node")) item.classList.toggle("faded", out);
    else item.hidden = out;
  }
  for (const group of all(".group")) group.hidden = all("[data-kinds]", group).every((item) => item.hidden);
}

document.getElementById("filter").hidden = false;
for (const button of all("#filter button")) button.addEventListener("click", () => filter(button.dataset.kind));

// A link to a lemma that is filtered out must still lead there.
for (const link of all('a[href^="#"]')) {
  const anchor = link.getAttribute("href").slice(1);
  link.addEventListener("click", () => document.getElementById(anchor).hidden && filter(""));
  if (!link.matches(".node")) continue;
  const edges = all(`.edge[data-ends~="${anchor}"]`);
  for (const [event, near] of Object.entries({ mouseenter: true, focus: true, mouseleave: false, blur: false })) {
    link.addEventListener(event, () => edges.forEach((edge) => edge.classList.toggle("near", near)));
  }
}

// Paper cannot be unfolded.
let folded = [];
addEventListener("beforeprint", () => (folded = all("details:not([open])")).forEach((part) => (part.open = true)));
addEventListener("afterprint", () => folded.forEach((part) => (part.open = false)));
