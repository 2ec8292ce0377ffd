"use strict";
const field = (id) => document.getElementById(id);

function filter() {
  const words = field("words").value.toLowerCase();
  let shown = 0;
  for (const error of document.querySelectorAll(".error")) {
    const chosen = ["verdict", "file"].every((id) => ["", error.dataset[id]].includes(field(id).value));
    error.hidden = !chosen || !error.firstElementChild.textContent.toLowerCase().includes(words);
    shown += !error.hidden;
  }
  field("shown").textContent = shown;
}

for (const event of ["input", "change"]) field("errors").addEventListener(event, filter);
