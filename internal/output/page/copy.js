// @ts-check
"use strict";

/**
 * Puts an element's text on the clipboard, or failing that leaves it selected.
 * @param {Element} source
 * @returns {Promise<boolean>} Whether it was copied.
 */
async function copyText(source) {
  try {
    await navigator.clipboard.writeText(source.textContent ?? "");
    return true;
  } catch {
    // A page that is served without TLS, or in a frame, has only the older way.
    getSelection()?.selectAllChildren(source);
    return document.execCommand("copy");
  }
}

/**
 * Lets a button copy the element before it.
 * @param {HTMLElement} control Holds the button, and the place for saying what it did.
 * @returns {void}
 */
function enableCopy(control) {
  const source = /** @type {Element} */ (control.previousElementSibling);
  const status = /** @type {Element} */ (control.querySelector("[role=status]"));
  control.querySelector("button")?.addEventListener("click", async () => {
    for (const other of document.querySelectorAll(".copy [role=status]")) other.textContent = "";
    status.textContent = (await copyText(source)) ? "Copied" : "Selected: copy it by hand";
  });
  control.hidden = false;
}

for (const control of document.querySelectorAll(".copy")) enableCopy(/** @type {HTMLElement} */ (control));
