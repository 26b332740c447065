// Making the page show a state. Nothing here changes the state.

const header = document.querySelector("header");
const search = document.querySelector("input[type=search]");
const panel = document.querySelector("aside");
const notice = document.querySelector(".notice");
const views = all(".view");
const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
const hasMatches = (view) => view.querySelector(":scope > :is(.group, .document):not([hidden])") !== null;

const matchingIn = (view) => (view.dataset.kind ? matching(view.dataset.kind) : []);
let firstMatch;

/** The view that a state asks for: the one that it names, or else the one that its target stands in. */
function viewOf(state) {
  const target = document.getElementById(state.target);
  const home = (byCard.get(target)?.marks[0] ?? target)?.closest(".view");
  return views.find((view) => view.id === state.view) ?? home ?? views[0];
}

/** What stands for a card in a view, if anything does. */
const placeIn = (view, item) => item && [item.marks[0], item.card].find((element) => view.contains(element));

/** The card that stepping goes on from: the selected one, or the one from which that was opened. */
const stepBase = (state, view) => [state.target, state.after].map(itemNamed).find((item) => placeIn(view, item));

function neighbour(state, view, direction) {
  const list = itemsOf[view.dataset.kind] ?? [];
  const at = list.indexOf(stepBase(state, view));
  return direction > 0 ? list.slice(at + 1).find((item) => item.matches) : list.slice(0, Math.max(at, 0)).findLast((item) => item.matches);
}

/** Returns the view that is shown. If the one asked for is empty, that is the first with a match. */
function render(state) {
  const asked = viewOf(state);
  const selected = itemNamed(state.target);
  const pattern = applyFilters(state.filters, [selected, itemNamed(state.after)]);
  const isEmpty = asked.id !== SUMMARY && !hasMatches(asked);
  const view = (isEmpty && state.filters.has("q") && views.find(hasMatches)) || asked;
  const isInProse = !selected && state.target !== view.id;
  if (isInProse) uncover(document.getElementById(state.target));
  renderView(view);
  firstMatch = markMatches(pattern, view.id === "view:standard" ? parts.filter((part) => !part.element.hidden) : matchingIn(view));
  renderFilters(state.filters, view);
  renderPanel(state, view, selected);
  notice.textContent = noticeFor(state, asked, view, isEmpty && !isInProse);
  notice.hidden = notice.textContent === "";
  return view;
}

/** A link into the standard leads somewhere even if the filters hide that place. */
function uncover(element) {
  for (let holder = element?.closest("[hidden]"); holder; holder = element.closest("[hidden]")) holder.hidden = false;
}

function noticeFor(state, asked, view, isEmpty) {
  const target = document.getElementById(state.target);
  if (!target) return `This report has nothing called “${state.target}”. If that was a clause, it is gone from the standard.`;
  if (target.matches(".finding") && !state.target.startsWith("finding:")) return `The clause “${state.target}” is gone from the standard.`;
  if (view !== asked) return `No ${asked.dataset.kind} matches, but there are matches here.`;
  return isEmpty ? "Nothing matches." : "";
}

function renderView(view) {
  document.body.dataset.view = view.id;
  for (const each of views) each.classList.toggle("shown", each === view);
  for (const link of all("nav a")) link.ariaCurrent = link.hash === `#${view.id}` ? "page" : null;
}

function renderFilters(filters, view) {
  const kind = view.dataset.kind ?? views[1]?.dataset.kind;
  if (search.value !== (filters.get("q") ?? "")) search.value = filters.get("q") ?? "";
  for (const select of all("select")) {
    const value = filters.get(select.name) ?? "";
    // A shared address may ask for a value that this report does not offer.
    if (![...select.options].some((option) => option.value === value)) select.append(new Option(value));
    select.value = value;
    select.hidden = select.dataset.kind !== kind || (select.length < 2 && !filters.has(select.name));
  }
  for (const option of all("option[data-standard]")) option.hidden = filters.has("standard") && option.dataset.standard !== filters.get("standard");
  for (const group of all(".chips")) {
    group.hidden = group.dataset.kind !== kind;
    for (const chip of group.children) {
      chip.ariaPressed = filters.getAll(group.dataset.name).includes(chip.value);
      chip.lastElementChild.textContent = countWith(group.dataset.kind, group.dataset.name, chip.value);
    }
  }
  document.querySelector(".clear").hidden = String(filters) === "";
  const total = itemsOf[kind]?.length ?? 0;
  const left = kind ? matching(kind).length : 0;
  document.querySelector("output").value = kind ? `${left === total ? "" : `${left} of `}${counted(total, kind)}` : "";
}

function renderPanel(state, view, selected) {
  for (const element of all(".current")) element.classList.remove("current");
  const base = stepBase(state, view);
  for (const element of base ? [base.card, ...base.marks] : []) element.classList.add("current");
  document.body.classList.toggle("selected", selected !== undefined);
  // A card that is in sight needs no copy beside it.
  const copy = selected && !view.contains(selected.card) ? selected.card.cloneNode(true) : null;
  copy?.removeAttribute("id");
  copy?.classList.remove("current");
  panel.querySelector(".selection").replaceChildren(...(copy ? [copy] : []));
  const list = base ? matching(base.kind) : [];
  panel.querySelector(".position").textContent = list.includes(base) ? `${list.indexOf(base) + 1} of ${list.length}` : "";
  for (const button of all("[data-step]")) button.ariaDisabled = !neighbour(state, view, Number(button.dataset.step));
}

function scrollToFirstMatch() {
  scrollToTop();
  if (firstMatch) bringIntoSight(firstMatch, 1);
}

function scrollToTarget(state, view) {
  const target = placeIn(view, stepBase(state, view)) ?? document.getElementById(state.target);
  if (!target || target === view || !view.contains(target)) return scrollToFirstMatch();
  // On a phone, the panel covers the lower part.
  bringIntoSight(target, 0.55);
}

/** Gives each filter the values that the cards have, if it would tell some of them from others. */
function fillSelects() {
  for (const select of all("select:not([name=section])")) {
    const lists = itemsOf[select.dataset.kind].map((item) => item.facets[select.name]);
    const values = [...new Set(lists.flat())];
    if (values.length > 1 || lists.some((list) => list.length === 0)) select.append(...values.map((value) => new Option(value)));
  }
}
