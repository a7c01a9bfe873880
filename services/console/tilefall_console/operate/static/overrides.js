// Suggests an override's key from its file, and shows the value that it would replace.

import { fetchJson } from "../api.js";

const form = document.querySelector("[data-values]");
const files = new Map();

async function load(file) {
  const { values } = await fetchJson(`${form.dataset.values}?${new URLSearchParams({ file })}`);
  const list = Object.assign(document.createElement("datalist"), { id: `keys-${file}` });
  list.append(...values.map(([key, value]) => new Option(value.slice(0, 40), key)));
  document.body.append(list);
  return new Map(values);
}

async function describe(key) {
  const row = key.closest("[data-row]");
  const file = row.querySelector("select").value;
  // Suggestions are a convenience: without them the key is simply typed.
  if (!files.has(file)) files.set(file, load(file).catch(() => null));
  const values = await files.get(file);
  if (!values || row.querySelector("select").value !== file) return;
  key.setAttribute("list", `keys-${file}`);
  const now = values.get(key.value.trim());
  row.querySelector("[data-now]").textContent = now === undefined ? "" : `now ${now}`;
}

const describeAll = () => form.querySelectorAll("[data-key]").forEach(describe);
form.addEventListener("input", describeAll);
describeAll();
