// The cards, and which of them pass the filters.

const all = (selector, root = document) => [...root.querySelectorAll(selector)];

const KINDS = ["clause", "check", "playbook", "finding"];
const itemsOf = Object.fromEntries(
  KINDS.map((kind) => [
    kind,
    all(`main .card.${kind}`).map((card) => ({ kind, card, facets: JSON.parse(card.dataset.facets), marks: [], matches: true, isShown: true })),
  ]),
);
const items = Object.values(itemsOf).flat();
const byCard = new Map(items.map((item) => [item.card, item]));
const itemNamed = (id) => byCard.get(document.getElementById(id));
const clauseOf = (mark) => itemsOf.clause[mark.dataset.c];
for (const mark of all("[data-c]")) clauseOf(mark)?.marks.push(mark);

const sectionTitles = new Map(all("[name=section] option").map((option) => [option.value, option.text]));

/** Each is hidden when a filter leaves nothing in it, unless it is a part whose own words were searched for. */
const holders = all(".part, .group").map((element) => ({
  element,
  isPart: element.matches(".part"),
  held: element.matches(".group") ? all(".card", element).map((card) => byCard.get(card)) : all("a[data-c]", element).map(clauseOf),
}));
const parts = holders.filter((holder) => holder.isPart);

function textOf(item) {
  const { section = [], area = [], family = [] } = item.facets;
  return (item.text ??= wordsOf(item).text + folded(["", ...section.map((id) => sectionTitles.get(id)), ...area, ...family].join("\n·")));
}

const searchedTexts = () => [...items.map(textOf), ...parts.map((part) => wordsOf(part).text)];

/**
 * A filter says nothing of a kind of card that has no such facet. The cards in `kept` stay in sight in any case.
 * Returns the pattern of the search.
 */
function applyFilters(filters, kept) {
  const pattern = filters.get("q")?.trim() ? patternFor(filters.get("q"), searchedTexts()) : null;
  const wanted = [...new Set(filters.keys())].filter((name) => name !== "q").map((name) => [name, filters.getAll(name)]);
  for (const item of items) {
    const isFailed = ([name, values]) => Object.hasOwn(item.facets, name) && !item.facets[name].some((value) => values.includes(value));
    item.failed = wanted.filter(isFailed).map(([name]) => name);
    if (pattern && textOf(item).search(pattern) < 0) item.failed.push("q");
    item.matches = item.failed.length === 0;
    const isShown = item.matches || kept.includes(item);
    if (isShown === item.isShown) continue;
    item.isShown = isShown;
    item.card.hidden = !isShown;
    for (const mark of item.marks) mark.classList.toggle("unmatched", !isShown);
  }
  const hasClauseFacet = wanted.some(([name]) => Object.hasOwn(itemsOf.clause[0]?.facets ?? {}, name));
  const setShown = (element, isShown) => element.hidden === isShown && (element.hidden = !isShown);
  for (const holder of holders) {
    const isProseLeft = () => holder.isPart && !hasClauseFacet && (!pattern || wordsOf(holder).text.search(pattern) >= 0);
    setShown(holder.element, holder.held.some((item) => item?.isShown) || isProseLeft());
  }
  for (const element of all(".document")) setShown(element, element.querySelector(".part:not([hidden])") !== null);
  return pattern;
}

const matching = (kind) => itemsOf[kind].filter((item) => item.matches);

/** How many cards a filter would leave with this value, given the other filters. */
const countWith = (kind, name, value) =>
  itemsOf[kind].filter((item) => item.facets[name].includes(value) && item.failed.every((failed) => failed === name)).length;
