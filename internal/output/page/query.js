// @ts-check
"use strict";

// Reads what is typed into a search box. At each place the longest whole name of a
// column wins, so that names with spaces, commas or a leading minus need no quotes.
// Only text that is no column's name matches parts of names.

/**
 * A column of the table, as search.go describes it.
 * @typedef {{name: string, standIn?: string, note?: string, absent?: string}} Column
 */

/**
 * One demand on an item: that it has, or lacks, one of some columns.
 * @typedef {object} Term
 * @property {string} text As it was typed.
 * @property {Column[]} columns
 * @property {boolean} whole Whether the text is their whole name.
 * @property {boolean} without
 * @property {"any" | "left" | "right"} side Of an arrow.
 */

/**
 * Drops what a keyboard changes unasked, and what a reader cannot see.
 * @param {string} text
 * @returns {string}
 */
function looseName(text) {
  return text.toLowerCase().normalize("NFC").replace(/[“”„«»]/g, '"').replace(/[‘’‚]/g, "'").replace(/[−–—]/g, "-").replace(/\s+/g, " ").trim();
}

/** The columns that a query can name. */
class Vocabulary {
  /** @param {Column[]} columns */
  constructor(columns) {
    /** @type {Map<string, Column[]>} */
    this.byName = new Map();
    for (const column of columns) {
      const name = looseName(column.name);
      this.byName.set(name, [...(this.byName.get(name) ?? []), column]);
    }
  }

  /**
   * Returns the column of exactly this name, or else those of nearly this name.
   * @param {string} text
   * @returns {Column[]}
   */
  named(text) {
    const near = this.byName.get(looseName(text)) ?? [];
    const exact = near.filter(({ name }) => name === text);
    return exact.length > 0 ? exact : near;
  }

  /**
   * @param {string} text
   * @returns {Column[]}
   */
  containing(text) {
    const part = looseName(text);
    return [...this.byName].flatMap(([name, columns]) => (name.includes(part) ? columns : []));
  }
}

const querySyntax = {
  gap: /^[\s,]+/,
  arrow: /^(?:[-−–—]>|→)/,
  minus: /^[-−–—]/,
  // The closing quote may be yet to come, and a doubled one stands for itself.
  quoted: /^["“”„«»]((?:[^"“”„«»]|["“”]{2})*)["“”«»]?|^['‘’‚](.*?)(?:['‘’](?=[\s,→-]|$)|$)/,
  wordEnd: /\S(?=[\s,→]|[-−–—]>|$)/g,
};

/**
 * Returns the starts of a text that end with a word, the longest first.
 * @param {string} text
 * @returns {string[]}
 */
function leadingWords(text) {
  return Array.from(text.matchAll(querySyntax.wordEnd), ({ index }) => text.slice(0, index + 1)).reverse();
}

/**
 * Reads the name, or the part of one, with which a text starts.
 * @param {string} rest
 * @param {Vocabulary} vocabulary
 * @returns {{text: string, length: number}}
 */
function leadingName(rest, vocabulary) {
  const starts = leadingWords(rest);
  const whole = starts.find((text) => vocabulary.named(text).length > 0);
  const quoted = querySyntax.quoted.exec(rest);
  if (!whole && quoted) return { text: quoted[1]?.replace(/["“”]{2}/g, '"') ?? quoted[2], length: quoted[0].length };
  const text = whole ?? starts.find((part) => vocabulary.containing(part).length > 0) ?? starts.at(-1) ?? "";
  return { text, length: text.length };
}

/**
 * @param {string} query
 * @param {Vocabulary} vocabulary
 * @returns {Term[]}
 */
function parseQuery(query, vocabulary) {
  /** @type {Term[]} */
  const terms = [];
  /** @type {Term["side"]} */
  let side = "any";
  let rest = query;
  /** @type {(syntax: RegExp) => boolean} */
  const skip = (syntax) => {
    const found = syntax.exec(rest);
    if (found) rest = rest.slice(found[0].length);
    return found !== null;
  };
  for (skip(querySyntax.gap); rest !== ""; skip(querySyntax.gap)) {
    const isName = leadingWords(rest).some((text) => vocabulary.named(text).length > 0);
    if (!isName && skip(querySyntax.arrow)) {
      if (side === "any") for (const term of terms) term.side = "left";
      side = "right";
      continue;
    }
    const without = !isName && skip(querySyntax.minus);
    if (without) skip(querySyntax.gap);
    const { text, length } = leadingName(rest, vocabulary);
    rest = rest.slice(length);
    if (text.trim() === "") continue;
    const named = vocabulary.named(text);
    terms.push({ text, columns: named.length > 0 ? named : vocabulary.containing(text), whole: named.length > 0, without, side });
  }
  return terms;
}
