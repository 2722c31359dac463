// The page reads in full without this script, which adds the filter and keeps the reader's place.
// Cards are laid out only near the window, so a position in pixels means nothing later on. Each entry of the
// history therefore holds its place as an element and that element's distance from the top of the window.
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const named = (id) => document.getElementById(id);
const topOf = (element) => element.getBoundingClientRect().top;
const isShown = (element) => !element.closest("[hidden]");

const bar = document.querySelector("nav"), cards = all("article"), links = all('a[href^="#"]');
const landmarks = all("header, section[id], article, li[id]");
const line = () => bar.offsetHeight + 8; // where a link's target comes to rest
const target = () => named(location.hash.slice(1));
const matches = (card) => !kind || card.dataset.kinds.split(" ").includes(kind);
let kind = "";

// What a link leads to is shown whatever the filter, so that following it never resets that.
function applyFilter() {
  const aim = target();
  for (const button of all("#filter button")) button.setAttribute("aria-pressed", button.dataset.kind === kind);
  for (const old of all(".current")) old.classList.remove("current");
  (aim?.closest("article") ?? aim)?.classList.add("current");
  for (const card of cards) {
    card.classList.toggle("exempt", !matches(card));
    card.hidden = !matches(card) && !card.contains(aim);
  }
  for (const group of all(".group")) {
    group.hidden = kind !== "" && !group.contains(aim) && all("article", group).every((card) => card.hidden);
  }
}

// The cards around it get their true heights first, so that nothing moves afterwards.
function scrollToPlace(element, offset) {
  const isNear = (card) => {
    const box = card.getBoundingClientRect();
    return box.height > 0 && box.bottom > -2 * innerHeight && box.top < 3 * innerHeight;
  };
  let near = [element.closest("article")].filter(Boolean);
  do {
    for (const card of near) card.classList.add("laid-out");
    scrollBy(0, topOf(element) - offset);
    near = cards.filter((card) => !card.matches(".laid-out") && isNear(card));
  } while (near.length);
}

function here() {
  const edge = line() + 1;
  return landmarks.findLast((element) => isShown(element) && topOf(element) <= edge) ?? landmarks[0];
}

function remember() {
  const element = here(), open = all("details[open]").map((part) => part.id);
  const focus = links.indexOf(document.activeElement);
  history.replaceState({ kind, id: element.id, offset: topOf(element), open, focus }, "");
}

function arrive() {
  const element = target();
  applyFilter();
  if (!element) return;
  for (let part = element; (part = part.parentElement.closest("details")); ) part.open = true;
  scrollToPlace(element, line());
  element.tabIndex = -1;
  element.focus({ preventScroll: true });
  remember();
}

function restore() {
  const { state } = history, element = state && named(state.id);
  if (!element) return arrive();
  kind = all("#filter button").some((button) => button.dataset.kind === state.kind) ? state.kind : "";
  applyFilter();
  for (const part of all("details")) part.open = state.open.includes(part.id);
  scrollToPlace(element, state.offset);
  links[state.focus]?.focus({ preventScroll: true });
}

function go(hash, filter = kind) {
  remember();
  kind = filter;
  history.pushState(null, "", hash);
  arrive();
}

// A filter leads to its next card. Taking it off leaves the reader where they are.
function choose(filter) {
  const from = here(), offset = topOf(from);
  const found = cards.filter((card) => card.dataset.kinds.split(" ").includes(filter));
  const isAhead = (card) => card === from || from.compareDocumentPosition(card) & Node.DOCUMENT_POSITION_FOLLOWING;
  if (filter) return go(`#${(found.find(isAhead) ?? found[0]).id}`, filter);
  remember();
  kind = "";
  history.pushState(null, "");
  applyFilter();
  scrollToPlace(from, offset);
  remember();
}

addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="#"]'), button = event.target.closest("#filter button");
  if (button) choose(button.dataset.kind);
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  go(link.getAttribute("href"));
});

let pause; // Browsers limit how often the history may be written.
function rememberSoon() {
  clearTimeout(pause);
  pause = setTimeout(remember, 120);
}
addEventListener("scroll", rememberSoon);
addEventListener("toggle", rememberSoon, true);
addEventListener("beforeunload", remember);
addEventListener("popstate", restore);

history.scrollRestoration = "manual";
named("filter").hidden = false;
const keepClearOfBar = () => document.documentElement.style.setProperty("--line", `${line()}px`);
keepClearOfBar();
addEventListener("resize", keepClearOfBar);
restore();

// Paper cannot be unfolded.
let folded = [];
addEventListener("beforeprint", () => (folded = all("details:not([open])")).forEach((part) => (part.open = true)));
addEventListener("afterprint", () => folded.forEach((part) => (part.open = false)));
