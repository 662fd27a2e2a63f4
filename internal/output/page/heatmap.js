// @ts-check
"use strict";

// The heat map's table comes with labels only. This script adds cells for the focus to land on: to all rows
// of a small map, and to one row at a time of a large one. The tip is worked out anew whenever anything moves.

/** @typedef {[row: number, column: number]} Place In the table, whose row 0 and column 0 hold the labels. */
/** @typedef {{x: number, y: number}} Point In the window. */
/** @typedef {(place: Place) => string[]} Describe */

const maxFilledRows = 32;

/**
 * @param {{names: string[], pairs: number[][], dependencies: number[][]}} data The tips of heatmap.go.
 * @returns {Describe} What there is to say about a place, line by line.
 */
function describer({ names: bare, pairs, dependencies }) {
  // Names that run from right to left are isolated, or two of them would change sides around an arrow.
  const names = bare.map((name) => (/[\u0590-\u08ff\ufb1d-\ufefc]/.test(name) ? `\u2068${name}\u2069` : name));
  const figuresOf = new Map(pairs.map(([a, b, ...figures]) => [`${a} ${b}`, figures]));
  const broken = new Map(dependencies.map(([from, to, rows]) => [`${from} ${to}`, rows]));
  const number = new Intl.NumberFormat("en").format;
  return ([row, column]) => {
    const [a, b] = [row - 1, column - 1];
    if (a < 0 || b < 0) return [names[Math.max(a, b)]];
    if (a === b) return [names[a], "the same column"];
    const lines = [`${names[a]} and ${names[b]}`];
    const figures = figuresOf.get(`${Math.min(a, b)} ${Math.max(a, b)}`);
    if (figures) {
      const [distinct, expected, surprise, estimated] = figures;
      const about = estimated ? "≈" : "";
      lines.push(`${about}${number(distinct)} distinct, ${number(expected)} expected`, `surprise ${about}${(surprise / 1000).toFixed(3)}`);
    } else {
      lines.push("not counted");
    }
    for (const [from, to] of [[a, b], [b, a]]) {
      const rows = broken.get(`${from} ${to}`);
      if (rows === undefined) continue;
      const but = rows === 0 ? "" : `, but for ${number(rows)} ${rows === 1 ? "row" : "rows"}`;
      lines.push(`${names[from]} → ${names[to]}${but}`);
    }
    return lines;
  };
}

/**
 * @param {HTMLTableCellElement} cell
 * @returns {Place}
 */
function placeOf(cell) {
  return [/** @type {HTMLTableRowElement} */ (cell.parentElement).rowIndex, cell.cellIndex];
}

/**
 * Returns the place that shows at a point, whether or not it has a cell. The corner is none.
 * @param {HTMLTableElement} table
 * @param {Point} point
 * @returns {Place | undefined}
 */
function placeAt(table, { x, y }) {
  if (!table.contains(document.elementFromPoint(x, y))) return undefined;
  const row = [...table.rows].findIndex(({ cells }) => y < cells[0].getBoundingClientRect().bottom);
  const column = [...table.rows[0].cells].findIndex((label) => x < label.getBoundingClientRect().right);
  return row < 0 || column < 0 || row + column === 0 ? undefined : [row, column];
}

/**
 * Returns where a key leads, which may be beyond the table.
 * @param {KeyboardEvent} event
 * @param {Place} from
 * @returns {Place | undefined}
 */
function placeAfter(event, [row, column]) {
  if (event.altKey || event.metaKey) return undefined;
  /** @type {Record<string, Place>} */
  const places = {
    ArrowLeft: [row, column - 1], ArrowRight: [row, column + 1],
    ArrowUp: [row - 1, column], ArrowDown: [row + 1, column],
    PageUp: [row - 10, column], PageDown: [row + 10, column],
    Home: [event.ctrlKey ? 1 : row, 1], End: [event.ctrlKey ? Infinity : row, Infinity],
  };
  return places[event.key];
}

/**
 * Makes the table a grid with one tab stop, which keys, taps and clicks move.
 * @param {HTMLTableElement} table
 * @param {Describe} describe
 * @returns {void}
 */
function enableGrid(table, describe) {
  const map = /** @type {HTMLElement} */ (table.closest(".map"));
  const last = table.rows.length - 1;
  const corner = table.rows[0].cells[0];
  let stop = corner;

  /** @type {(row: number) => void} */
  const fill = (row) => {
    for (let column = table.rows[row].cells.length; column <= last; column++) {
      table.rows[row].insertCell().ariaLabel = describe([row, column]).join("; ");
    }
  };
  /** @type {(place: Place) => HTMLTableCellElement} */
  const moveStop = ([row, column]) => {
    fill(row);
    stop.removeAttribute("tabindex");
    stop = table.rows[row].cells[column];
    stop.tabIndex = 0;
    return stop;
  };
  /** @type {(place: Place) => void} */
  const focus = (place) => {
    const [left] = placeOf(stop);
    moveStop(place).focus({ preventScroll: true });
    if (last > maxFilledRows && left !== place[0]) table.rows[left].querySelectorAll("td").forEach((cell) => cell.remove());
  };
  /** @type {() => void} */
  const reveal = () => {
    map.style.scrollPadding = `${corner.offsetHeight}px 0 0 ${corner.offsetWidth}px`;
    for (const box of [map, stop]) box.scrollIntoView({ block: "nearest", inline: "nearest" });
  };

  table.addEventListener("keydown", (event) => {
    const place = placeAfter(event, placeOf(stop));
    if (!place) return;
    event.preventDefault();
    focus(/** @type {Place} */ (place.map((at) => Math.max(1, Math.min(at, last)))));
    reveal();
  });
  table.addEventListener("keyup", (event) => event.key === "Tab" && reveal());
  table.addEventListener("click", (event) => {
    // A screen reader's click has a target, but may have no point.
    const cell = /** @type {Element} */ (event.target).closest("th, td");
    const place = cell instanceof HTMLTableCellElement ? placeOf(cell) : placeAt(table, event);
    if (place && cell !== corner) focus(place);
  });

  for (let row = 1; row <= last && last <= maxFilledRows; row++) fill(row);
  moveStop([1, 2]);
  table.role = "grid";
  map.tabIndex = -1;
}

/**
 * Shows the tip of the cell under the mouse or, after a key or a tap, of the one with the focus.
 * @param {HTMLTableElement} table
 * @param {Describe} describe
 * @returns {void}
 */
function enableTip(table, describe) {
  const tip = /** @type {HTMLElement} */ (document.getElementById("tip"));
  /** @type {Point | "focus" | undefined} */
  let follows;

  /** @type {() => Place | undefined} */
  const subject = () => {
    if (follows !== "focus") return follows && placeAt(table, follows);
    const cell = table.querySelector(":focus");
    if (!(cell instanceof HTMLTableCellElement)) return undefined;
    const { x, y, width, height } = cell.getBoundingClientRect();
    return cell.contains(document.elementFromPoint(x + width / 2, y + height / 2)) ? placeOf(cell) : undefined;
  };
  /** @type {() => void} */
  const update = () => {
    const place = subject();
    for (const label of table.querySelectorAll(".current")) label.classList.remove("current");
    tip.hidden = !place;
    if (!place) return;
    const labels = [table.rows[place[0]].cells[0], table.rows[0].cells[place[1]]];
    for (const label of labels) label.classList.toggle("current", label !== table.rows[0].cells[0]);
    const [title, ...lines] = describe(place);
    tip.replaceChildren(Object.assign(document.createElement("b"), { textContent: title }), ...lines.map((line) => `\n${line}`));
    const [{ top, bottom }, { left }] = labels.map((label) => label.getBoundingClientRect());
    const { clientWidth, clientHeight } = document.documentElement;
    tip.style.left = `${Math.max(8, Math.min(left, clientWidth - tip.offsetWidth - 8))}px`;
    tip.style.top = `${bottom + tip.offsetHeight + 16 < clientHeight ? bottom + 8 : Math.max(0, top - tip.offsetHeight - 8)}px`;
  };
  /** @type {(what: typeof follows) => void} */
  const follow = (what) => {
    follows = what;
    update();
  };

  table.addEventListener("pointermove", (event) => event.pointerType !== "touch" && follow(event));
  table.addEventListener("pointerleave", (event) => event.pointerType !== "touch" && follows !== "focus" && follow(undefined));
  table.addEventListener("focusin", () => follow("focus"));
  table.addEventListener("focusout", update);
  table.addEventListener("keydown", (event) => placeAfter(event, [0, 0]) && follow("focus"));
  document.addEventListener("keydown", (event) => event.key === "Escape" && follow(undefined));
  document.addEventListener("click", (event) => follow(event.composedPath().includes(table) ? "focus" : undefined));
  addEventListener("scroll", update, { capture: true });
  addEventListener("resize", update);
}

const heatMap = document.querySelector(".map table");
if (heatMap instanceof HTMLTableElement) {
  const describe = describer(JSON.parse(document.getElementById("tips")?.textContent ?? ""));
  enableGrid(heatMap, describe);
  enableTip(heatMap, describe);
  document.getElementById("map-hint")?.removeAttribute("hidden");
}
