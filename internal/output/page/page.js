// @ts-check
"use strict";

/**
 * Lets a card's search box hide the items that lack a column. A word that is a
 * column's whole name means that column; any other matches parts of names.
 * @param {HTMLElement} box
 * @returns {void}
 */
function enableSearch(box) {
  const input = /** @type {HTMLInputElement} */ (box.querySelector("input"));
  const output = /** @type {HTMLOutputElement} */ (box.querySelector("output"));
  const card = /** @type {HTMLElement} */ (box.closest(".searchable"));
  const items = Array.from(card.querySelectorAll(".item"), (element) => ({
    element,
    chips: Array.from(element.querySelectorAll(".name"), (chip) => ({ chip, name: (chip.textContent ?? "").toLowerCase() })),
  }));
  const known = new Set(items.flatMap((item) => item.chips.map(({ name }) => name)));

  /** @type {(word: string, name: string) => boolean} */
  const matches = (word, name) => (known.has(word) ? name === word : name.includes(word));
  /** @type {(word: string) => boolean} */
  const excludes = (word) => word.startsWith("-") && !known.has(word);

  /** @type {() => void} */
  const update = () => {
    const typed = input.value.toLowerCase();
    const words = known.has(typed) ? [typed] : typed.split(/[\s,]+/).filter((word) => word !== "" && word !== "-");
    const wanted = words.filter((word) => !excludes(word));
    const unwanted = words.filter(excludes).map((word) => word.slice(1));
    let shown = 0;
    for (const { element, chips } of items) {
      /** @type {(word: string) => boolean} */
      const has = (word) => chips.some(({ name }) => matches(word, name));
      const show = wanted.every(has) && !unwanted.some(has);
      element.toggleAttribute("hidden", !show);
      shown += Number(show);
      for (const { chip, name } of chips) {
        chip.classList.toggle("hit", show && wanted.some((word) => matches(word, name)));
      }
    }
    output.value = `${shown.toLocaleString("en")} of ${items.length.toLocaleString("en")}`;
  };
  input.addEventListener("input", update);
  box.hidden = false;
  update();
}

/**
 * Shows the figures of the heat map's cell under the pointer.
 * @param {SVGGElement} map The cells, each one unit wide.
 * @returns {void}
 */
function enableTips(map) {
  const tip = /** @type {HTMLElement} */ (document.getElementById("tip"));
  /** @type {{names: string[], pairs: number[][], dependencies: number[][]}} */
  const data = JSON.parse(document.getElementById("tips")?.textContent ?? "");
  const pairs = new Map(data.pairs.map(([a, b, ...figures]) => [`${a} ${b}`, figures]));
  const broken = new Map(data.dependencies.map(([from, to, rows]) => [`${from} ${to}`, rows]));

  map.addEventListener("pointermove", (event) => {
    const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(map.getScreenCTM()?.inverse());
    const row = Math.floor(at.y);
    const column = Math.floor(at.x);
    const figures = pairs.get(`${Math.min(row, column)} ${Math.max(row, column)}`);
    tip.hidden = !figures;
    if (!figures) return;
    const [distinct, expected, surprise, estimated] = figures;
    const about = estimated ? "≈" : "";
    const lines = [
      `${data.names[row]} and ${data.names[column]}`,
      `${about}${distinct.toLocaleString("en")} distinct, ${expected.toLocaleString("en")} expected`,
      `surprise ${about}${(surprise / 1000).toFixed(3)}`,
    ];
    for (const [from, to] of [[row, column], [column, row]]) {
      const rows = broken.get(`${from} ${to}`);
      if (rows === undefined) continue;
      const but = rows === 0 ? "" : `, but for ${rows.toLocaleString("en")} ${rows === 1 ? "row" : "rows"}`;
      lines.push(`${data.names[from]} → ${data.names[to]}${but}`);
    }
    tip.textContent = lines.join("\n");
    tip.style.left = `${Math.max(0, Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 20))}px`;
    tip.style.top = `${Math.max(0, event.clientY - tip.offsetHeight - 10)}px`;
  });
  map.addEventListener("pointerleave", () => (tip.hidden = true));
}

for (const box of document.querySelectorAll(".search")) enableSearch(/** @type {HTMLElement} */ (box));
const heatMap = document.querySelector("#cells");
if (heatMap instanceof SVGGElement) enableTips(heatMap);
