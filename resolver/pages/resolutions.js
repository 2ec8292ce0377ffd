"use strict";
const pronouns = [...document.querySelectorAll(".text button")];
const answerOf = (pronoun) => document.getElementById(pronoun.getAttribute("aria-controls"));
let chosen = null;

function choose(pronoun) {
  if (chosen) {
    answerOf(chosen).hidden = true;
    chosen.setAttribute("aria-expanded", "false");
    for (const mark of document.querySelectorAll(".linked, .antecedent, .has-choice")) {
      mark.classList.remove("linked", "antecedent", "has-choice");
    }
  }
  chosen = pronoun;
  if (!pronoun) return;
  const text = pronoun.closest(".text");
  const answer = answerOf(pronoun);
  answer.hidden = false;
  pronoun.setAttribute("aria-expanded", "true");
  text.classList.add("has-choice");
  for (const mark of text.querySelectorAll(`[data-chain="${pronoun.dataset.chain}"]`)) {
    mark.classList.add("linked");
  }
  for (const place of answer.dataset.antecedents.split(" ")) {
    text.querySelector(`[data-at="${place}"]`)?.classList.add("antecedent");
  }
  pronoun.scrollIntoView({ block: "nearest" });
}

function dismiss() {
  chosen?.focus({ preventScroll: true });
  choose(null);
}

document.addEventListener("click", (event) => {
  const pronoun = event.target.closest(".text button");
  if (pronoun) {
    choose(pronoun);
    answerOf(pronoun).focus({ preventScroll: true });
  } else if (event.target.closest(".close")) {
    dismiss();
  }
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") dismiss();
  const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
  if (!step || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const next = pronouns[pronouns.indexOf(event.target.closest(".text button") ?? chosen) + step];
  if (next) {
    event.preventDefault();
    next.focus();
    choose(next);
  }
});
