// @ts-check
"use strict";

// A search box hides the .item elements of its .searchable that do not meet the query.
// That element may have data-names, the JSON of all Columns; otherwise the names are
// those in any item of the page. With data-arrows, a query may ask for one side of an arrow.

/**
 * @typedef {{element: Element, name: string, side: "left" | "right"}} Chip
 * @typedef {{element: Element, chips: Chip[], implied: boolean}} Item
 */

/**
 * @param {Element} element
 * @returns {Item}
 */
function readItem(element) {
  /** @type {Chip[]} */
  const chips = [];
  /** @type {Chip["side"]} */
  let side = "left";
  for (const chip of element.querySelectorAll(".name, .arrow")) {
    if (chip.classList.contains("arrow")) side = "right";
    else chips.push({ element: chip, name: chip.textContent ?? "", side });
  }
  return { element, chips, implied: element.classList.contains("implied") };
}

/** @returns {Column[]} */
function namesOnPage() {
  const names = new Set(Array.from(document.querySelectorAll(".item .name"), (chip) => chip.textContent ?? ""));
  return Array.from(names, (name) => ({ name, absent: "is in none of those listed here" }));
}

/**
 * Returns the test for the chips that a term is about.
 * @param {Term} term
 * @returns {(chip: Chip) => boolean}
 */
function matcher({ columns, side }) {
  const names = new Set(columns.map(({ name, standIn }) => standIn ?? name));
  return (chip) => names.has(chip.name) && (side === "any" || side === chip.side);
}

/**
 * Shows the items that meet all terms. Implied ones count only in a question about an arrow's side.
 * @param {Item[]} items
 * @param {Term[]} terms
 * @returns {string} How many are shown, in words.
 */
function filterItems(items, terms) {
  const tests = terms.map((term) => ({ without: term.without, matches: matcher(term) }));
  const withImplied = terms.some(({ side }) => side !== "any");
  let shown = 0;
  let searched = 0;
  for (const { element, chips, implied } of items) {
    const counts = withImplied || !implied;
    const show = counts && tests.every(({ without, matches }) => chips.some(matches) !== without);
    element.toggleAttribute("hidden", !show);
    searched += Number(counts);
    shown += Number(show);
  }
  return `${shown.toLocaleString("en")} of ${searched.toLocaleString("en")}`;
}

/**
 * Marks the chips that a query asks for, in each item as it comes into view. A long list has too many to mark at once.
 * @param {Item[]} items
 * @returns {(terms: Term[]) => void} Takes the next query.
 */
function highlighter(items) {
  /** @type {ReturnType<typeof matcher>[]} */
  let matchers = [];
  /** @type {Map<Element, Chip[]>} */
  const blocks = new Map();
  for (const { element, chips } of items) {
    const block = element.closest(".part") ?? element;
    blocks.set(block, [...(blocks.get(block) ?? []), ...chips]);
  }
  /** @type {(block: Element) => void} */
  const mark = (block) => {
    for (const chip of blocks.get(block) ?? []) {
      chip.element.classList.toggle("hit", matchers.some((matches) => matches(chip)));
    }
  };
  const observer = new IntersectionObserver((entries) => entries.forEach(({ target, isIntersecting }) => isIntersecting && mark(target)));
  addEventListener("beforeprint", () => [...blocks.keys()].forEach(mark));
  return (terms) => {
    matchers = terms.map(matcher);
    // An observer reports at once on what it is newly given.
    observer.disconnect();
    for (const block of blocks.keys()) observer.observe(block);
  };
}

/**
 * Tells a part of a long list how much room to keep while it is out of view.
 * @param {HTMLElement} part
 * @returns {void}
 */
function resizePart(part) {
  const shown = [...part.children].filter((item) => !item.hasAttribute("hidden")).length;
  part.hidden = shown === 0;
  part.style.setProperty("--items", String(shown));
}

/**
 * Says how a query was understood, and what a reader should know of its columns.
 * @param {Term[]} terms
 * @param {Set<string>} listed The names that some item has.
 * @param {string} noun What the names are of.
 * @returns {string}
 */
function explainQuery(terms, listed, noun) {
  if (terms.length === 0) return "";
  const places = { any: "", left: " on the left", right: " on the right" };
  const demands = terms.map(({ text, columns, whole, without, side }) => {
    const which = whole || columns.length === 1 ? columns.map(({ name }) => `"${name}"`).join(" or ") : `a ${noun} that contains "${text}"`;
    return `${without ? "without" : "with"} ${which}${places[side]}`;
  });
  const notes = terms.flatMap(({ text, columns, whole }) => {
    if (columns.length === 0) return [`No ${noun} matches "${text}".`];
    const few = whole || columns.length === 1;
    return columns.flatMap(({ name, standIn, note, absent }) => {
      const facts = [standIn && `is a twin of "${standIn}", which stands for it here`, few && note, few && !listed.has(standIn ?? name) && absent].filter(Boolean);
      return facts.length > 0 ? [`"${name}" ${facts.join(", and ")}.`] : [];
    });
  });
  const mostNotes = 6;
  return [`Showing those ${demands.join(", and ")}.`, ...[...new Set(notes)].slice(0, mostNotes)].join(" ");
}

/**
 * Keeps a box's text for Back and reload. A browser would put it back without an event,
 * so the box has autocomplete off.
 * @param {HTMLInputElement} input
 * @param {string} key
 * @returns {() => void} Saves the text.
 */
function rememberQuery(input, key) {
  try {
    const [visit] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
    if (visit?.type !== "navigate") input.value = sessionStorage.getItem(key) ?? "";
    sessionStorage.setItem(key, input.value);
    return () => sessionStorage.setItem(key, input.value);
  } catch {
    return () => {}; // storage is blocked, so the box starts empty
  }
}

/**
 * @param {HTMLElement} box
 * @param {number} number Among the boxes of the page.
 * @returns {void}
 */
function enableSearch(box, number) {
  const input = /** @type {HTMLInputElement} */ (box.querySelector("input"));
  const output = /** @type {HTMLOutputElement} */ (box.querySelector("output"));
  const reading = /** @type {HTMLElement} */ (box.querySelector(".reading"));
  const card = /** @type {HTMLElement} */ (box.closest(".searchable"));
  const questions = Array.from(box.querySelectorAll("button"));
  const items = Array.from(card.querySelectorAll(".item"), readItem);
  const listed = new Set(items.flatMap(({ chips }) => chips.map(({ name }) => name)));
  const vocabulary = new Vocabulary(card.dataset.names ? JSON.parse(card.dataset.names) : namesOnPage());
  const hasArrows = "arrows" in card.dataset;
  const highlight = highlighter(items);
  const save = rememberQuery(input, `${location.pathname} ${number}`);
  /** @type {Term[]} */
  let terms = [];

  /** @type {() => void} */
  const update = () => {
    terms = parseQuery(input.value, vocabulary);
    if (!hasArrows) for (const term of terms) term.side = "any";
    output.value = filterItems(items, terms);
    for (const part of card.querySelectorAll(".part")) resizePart(/** @type {HTMLElement} */ (part));
    highlight(terms);
    reading.textContent = explainQuery(terms, listed, box.dataset.noun ?? "");
    for (const button of questions) button.hidden = !hasArrows || terms.length !== 1 || terms[0].without || terms[0].columns.length === 0;
    save();
  };
  for (const button of questions) {
    button.addEventListener("click", () => {
      const name = `"${terms[0].text.replaceAll('"', '""')}"`;
      input.value = button.value === "right" ? `-> ${name}` : `${name} ->`;
      update();
    });
  }
  if (hasArrows) input.placeholder = "Search: a, -> a or a ->";
  else if (items.every(({ chips }) => chips.length === 1)) input.placeholder = "Search: a, or -a for without";
  input.addEventListener("input", () => {
    for (const list of card.querySelectorAll(".scroll")) list.scrollTop = 0;
    update();
  });
  // Some browsers keep the page for Back, but empty the box.
  addEventListener("pageshow", ({ persisted }) => persisted && update());
  box.hidden = false;
  update();
}

document.querySelectorAll(".search").forEach((box, number) => enableSearch(/** @type {HTMLElement} */ (box), number));
