// The dialog that gives a play's link.

import { byId, messageOf, notify } from "./dom.js";
import { pack } from "./link.js";

const field = /** @type {HTMLInputElement} */ (byId("link"));

/** @param {import("./parts.js").Files} files */
export async function share(files) {
  try {
    field.value = location.href.split("#")[0] + await pack(files);
  } catch (error) {
    return notify(messageOf(error));
  }
  byId("copy").textContent = "Copy";
  byId("from-disk").hidden = location.protocol !== "file:";
  /** @type {HTMLDialogElement} */ (byId("sharing")).showModal();
  field.select();
}

byId("copy").onclick = async () => {
  field.select();
  try {
    await navigator.clipboard.writeText(field.value);
    byId("copy").textContent = "Copied";
  } catch {
    byId("copy").textContent = "Copy it by hand";
  }
};
