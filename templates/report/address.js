// The state of the page, which lives in the address alone: `#TARGET?view=clauses&q=lid&level=MUST`.
// The target is the id of a view, a card or a place in the standard. `after` is the card that stepping goes on from.

const SUMMARY = "view:summary";
const NOT_FILTERS = ["view", "after"];

function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** The id that a link names. Ids stand in the markup as they are, and in the address encoded. */
const idIn = (fragment) => (document.getElementById(fragment) ? fragment : decoded(fragment));

function readAddress() {
  const [target, query] = location.hash.slice(1).split(/\?(.*)/);
  const all = new URLSearchParams(query);
  const filters = new URLSearchParams([...all].filter(([name]) => !NOT_FILTERS.includes(name)));
  return { target: idIn(target) || SUMMARY, view: all.has("view") ? `view:${all.get("view")}` : null, after: all.get("after"), filters };
}

function addressOf({ target, view, after, filters }) {
  const all = new URLSearchParams(filters);
  if (view) all.set("view", view.slice("view:".length));
  if (after) all.set("after", after);
  const query = String(all);
  return `#${encodeURIComponent(target).replaceAll("%3A", ":")}${query && `?${query}`}`;
}

function withFilter(filters, name, values) {
  const changed = new URLSearchParams(filters);
  changed.delete(name);
  for (const value of values.filter(Boolean)) changed.append(name, value);
  return changed;
}
