// What the reader does. Each action only makes the next state, and puts that in the address.

let state;
let shownView;

function show() {
  state = readAddress();
  shownView = render(state);
}

function go(next, record = "pushState") {
  const address = addressOf(next);
  if (address !== location.hash) {
    if (record === "pushState") notePlace();
    history[record](null, "", address);
  }
  show();
}

/** Follows a link. From a clause, a check or a playbook opens in the panel, and the view stays. */
function select(target, filters = state.filters) {
  const item = itemNamed(target);
  const isBeside = ["check", "playbook"].includes(item?.kind) && ["clause", "check"].includes(shownView.dataset.kind) && !placeIn(shownView, item);
  const staysHere = isBeside || placeIn(shownView, item);
  const next = { target, filters, after: isBeside ? stepBase(state, shownView)?.card.id : null };
  go({ ...next, view: staysHere && viewOf(next) !== shownView ? shownView.id : null });
  if (item) panel.focus({ preventScroll: true });
}

function follow(target, filters) {
  select(target, filters);
  scrollToTarget(state, shownView);
}

function step(direction) {
  const next = neighbour(state, shownView, direction);
  if (next) follow(next.card.id);
}

function deselect() {
  const base = stepBase(state, shownView);
  go({ target: shownView.id, filters: state.filters });
  (base?.marks.find((mark) => mark.matches("a") && shownView.contains(mark)) ?? base?.card.querySelector("a"))?.focus({ preventScroll: true });
}

function setFilters(filters, record) {
  const asked = viewOf(state);
  go({ target: asked.id === SUMMARY ? (views[1] ?? asked).id : asked.id, filters }, record);
  scrollToFirstMatch();
}

document.addEventListener("click", (event) => {
  if (event.metaKey || event.ctrlKey || event.shiftKey) return;
  const link = event.target.closest("a");
  const mark = event.target.closest("[data-c]");
  const item = mark ? clauseOf(mark) : byCard.get(event.target.closest(".card"));
  if (link && link !== mark) {
    const href = link.getAttribute("href");
    if (!href.startsWith("#")) return;
    event.preventDefault();
    const { name, value } = link.dataset;
    // The summary counts all clauses, so its links drop the other filters.
    follow(idIn(href.slice(1)), shownView.id === SUMMARY && !header.contains(link) ? withFilter("", name, [value]) : undefined);
  } else if (item && (link || (getSelection().isCollapsed && !event.target.closest("summary")))) {
    event.preventDefault();
    select(item.card.id);
  }
});

document.addEventListener("keydown", (event) => {
  if (event.metaKey || event.ctrlKey || event.altKey || event.target.matches("select")) return;
  const inSearch = { Escape: () => (setFilters(withFilter(state.filters, "q", [])), search.blur()), Enter: () => step(1) };
  const elsewhere = { "/": () => search.focus(), j: () => step(1), k: () => step(-1), Escape: deselect };
  const actions = event.target === search ? inSearch : elsewhere;
  if (!Object.hasOwn(actions, event.key)) return;
  event.preventDefault();
  actions[event.key]();
});

function on(selector, type, act) {
  for (const element of all(selector)) element.addEventListener(type, () => act(element));
}

// One search is one step of the history, however many keys it took.
on("input[type=search]", "input", () => {
  setFilters(withFilter(state.filters, "q", [search.value]), state.filters.has("q") && !itemNamed(state.target) ? "replaceState" : "pushState");
});
on("select", "change", ({ name, value }) => {
  const rest = name === "standard" ? withFilter(state.filters, "section", []) : state.filters;
  setFilters(withFilter(rest, name, [value]));
});
on(".chip", "click", ({ parentElement, value }) => {
  const { name } = parentElement.dataset;
  const pressed = state.filters.getAll(name);
  setFilters(withFilter(state.filters, name, pressed.includes(value) ? pressed.filter((one) => one !== value) : [...pressed, value]));
});
on(".clear", "click", () => go({ ...state, filters: "" }));
on(".unfold", "click", (button) => (button.ariaExpanded = button.ariaExpanded !== "true"));
on("[data-step]", "click", (button) => (step(Number(button.dataset.step)), button.focus()));
on(".close", "click", deselect);
on(".theme", "click", () => {
  const root = document.documentElement.dataset;
  const isDark = root.theme ? root.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.theme = isDark ? "light" : "dark";
  try {
    localStorage.mustcovTheme = root.theme;
  } catch {
    // A browser may refuse a file its storage.
  }
});
addEventListener("popstate", () => {
  show();
  if (history.state) returnTo(history.state);
  else scrollToTarget(state, shownView);
});
let resting;
addEventListener("scroll", () => {
  clearTimeout(resting);
  resting = setTimeout(notePlace, 300);
});
for (const type of ["wheel", "touchstart", "pointerdown", "keydown"]) addEventListener(type, () => (settling = null), { capture: true, passive: true });
// Reading all the words takes longer than a search, so it is done before the first key.
on("input[type=search]", "focus", () => setTimeout(searchedTexts));
new ResizeObserver(() => document.documentElement.style.setProperty("--header", `${header.offsetHeight}px`)).observe(header);

// A wide table scrolls, which has to work by keyboard too.
for (const table of all(".part table")) table.tabIndex = 0;
fillSelects();
history.scrollRestoration = "manual";
show();
const scrollOnOpening = () => (history.state && state.target === shownView.id ? returnTo(history.state) : scrollToTarget(state, shownView));
scrollOnOpening();
// Until then, a browser may scroll by itself to the element that the address names.
addEventListener("load", scrollOnOpening);
