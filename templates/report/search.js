// Finding a phrase in the cards and in the standard, and marking it.

/** Accents and the shape of a quotation mark or a dash make no difference. The length stays, so that offsets hold. */
const folded = (text) =>
  text.replace(/[‘’ʼ]/g, "'").replace(/[“”]/g, '"').replace(/[‐-―−]/g, "-").replace(/[À-ɏΆ-ӿḀ-ῼ]/g, (letter) => letter.normalize("NFD")[0]);

const STARTS_A_LINE = new Set(["P", "DT", "DD", "LI", "PRE", "BR"]);
const MOST_MARKED = 2000;

/** The text of a card or a part, and where each of its nodes starts in that. The standard's labels are not its words. */
function wordsOf(owner) {
  if (owner.words) return owner.words;
  const [nodes, starts] = [[], []];
  let text = "";
  const read = (parent) => {
    for (let node = parent.firstChild; node; node = node.nextSibling) {
      if (node.nodeType === Node.TEXT_NODE) {
        nodes.push(node);
        starts.push(text.length);
        text += node.data;
      } else if (owner.card || !(node.className === "why" || node.className.startsWith("label"))) {
        if (STARTS_A_LINE.has(node.tagName)) text += "\n";
        read(node);
      }
    }
  };
  read(owner.card ?? owner.element);
  return (owner.words = { text: folded(text), nodes, starts });
}

/** The strictest reading that finds anything: `MUST NOT` is not "must not", and `U1` is not `U12`. */
function patternFor(query, texts) {
  const phrase = folded(query.trim().normalize());
  const source = phrase.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/\s+/g, "\\s+");
  const [start, end] = ["(?<![A-Za-z0-9])", "(?![A-Za-z0-9])"];
  const readings = [
    !/\p{Ll}/u.test(phrase) && new RegExp(start + source + end, "g"),
    new RegExp(start + source + (/\d$/.test(phrase) ? end : ""), "gi"),
  ];
  return readings.find((pattern) => pattern && texts.some((text) => text.search(pattern) >= 0)) ?? new RegExp(source, "gi");
}

/** Returns the element of the first match. */
function markMatches(pattern, owners) {
  const ranges = [];
  for (const owner of pattern ? owners : []) {
    if (ranges.length >= MOST_MARKED) break;
    const { text, nodes, starts } = wordsOf(owner);
    let at = 0;
    const seek = (offset) => {
      while (starts[at + 1] <= offset) at += 1;
      return nodes[at];
    };
    for (const { index, 0: match } of text.matchAll(pattern)) {
      const end = index + match.length;
      const from = { startContainer: seek(index), startOffset: index - starts[at] };
      ranges.push(new StaticRange({ ...from, endContainer: seek(end - 1), endOffset: end - starts[at] }));
    }
  }
  CSS.highlights?.set("found", new Highlight(...ranges));
  return ranges[0]?.startContainer.parentElement;
}
