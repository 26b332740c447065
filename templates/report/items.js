// The cards, and which of them pass the filters.

const all = (selector, root = document) => [...root.querySelectorAll(selector)];

/** Letter case, accents and the shape of a quotation mark or a dash make no difference to a search. */
const folded = (text) =>
  text.normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "").replace(/[‘’ʼ]/g, "'").replace(/[“”]/g, '"').replace(/[‐-―−]/g, "-");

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

/** Each is hidden when a filter leaves nothing in it, unless its own heading is what was searched for. */
const holders = all(".document, .part, .group").map((element) => ({
  element,
  held: element.matches(".group") ? all(".card", element).map((card) => byCard.get(card)) : all("a[data-c]", element).map(clauseOf),
}));

function textOf(item) {
  const { section = [], area = [], family = [] } = item.facets;
  return (item.text ??= folded([item.card.textContent, ...section.map((id) => sectionTitles.get(id)), ...area, ...family].join(" ")));
}

function headingsOf(holder) {
  const { element } = holder;
  return (holder.headings ??= element.matches(".group") ? [] : all("h1, h2, h3, h4, h5, h6, .title", element).map((one) => folded(one.textContent)));
}

/** A filter says nothing of a kind of card that has no such facet. The cards in `kept` stay in sight in any case. */
function applyFilters(filters, kept) {
  const words = folded(filters.get("q") ?? "").split(/\s+/).filter(Boolean);
  const wanted = [...new Set(filters.keys())].filter((name) => name !== "q").map((name) => [name, filters.getAll(name)]);
  const holdsWords = (text) => words.every((word) => text.includes(word));
  for (const item of items) {
    const hasFacets = wanted.every(([name, values]) => !Object.hasOwn(item.facets, name) || item.facets[name].some((value) => values.includes(value)));
    item.matches = hasFacets && (words.length === 0 || holdsWords(textOf(item)));
    const isShown = item.matches || kept.includes(item);
    if (isShown === item.isShown) continue;
    item.isShown = isShown;
    item.card.hidden = !isShown;
    for (const mark of item.marks) mark.classList.toggle("unmatched", !isShown);
  }
  const hasClauseFacet = wanted.some(([name]) => Object.hasOwn(itemsOf.clause[0]?.facets ?? {}, name));
  for (const holder of holders) {
    const isFiltered = words.length > 0 || hasClauseFacet || holder.element.matches(".group");
    const isLeft = !isFiltered || holder.held.some((item) => item?.isShown) || (!hasClauseFacet && headingsOf(holder).some(holdsWords));
    if (holder.element.hidden === isLeft) holder.element.hidden = !isLeft;
  }
}

const matching = (kind) => itemsOf[kind].filter((item) => item.matches);
