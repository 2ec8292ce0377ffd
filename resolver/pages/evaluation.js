"use strict";
const fields = [...document.querySelectorAll(".filters input, .filters select")];

function passes(row, field) {
  if (!field.value) return true;
  if (field.id !== "words") return row.dataset[field.id].split(" ").includes(field.value);
  const plain = (text) => text.toLowerCase().replace(/\s+/g, " ");
  return plain(row.querySelector(".sentence").textContent).includes(plain(field.value));
}

// The filters are kept in the history entry, so that Back and Reload find them again.
function filter() {
  let shown = 0;
  for (const row of document.querySelectorAll(".row")) {
    row.hidden = !fields.every((field) => passes(row, field));
    shown += !row.hidden;
  }
  document.getElementById("shown").textContent = shown;
  history.replaceState(fields.map((field) => field.value), "");
}

function restore() {
  history.state?.forEach((value, place) => (fields[place].value = value));
  filter();
}

for (const event of ["input", "change"]) document.getElementById("rows").addEventListener(event, filter);
for (const event of ["pageshow", "popstate"]) addEventListener(event, restore);
