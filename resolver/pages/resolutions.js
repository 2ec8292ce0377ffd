"use strict";
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const [aside, panel, contents] = ["aside", "#panel", "#contents"].map((one) => document.querySelector(one));
const pronouns = all("[data-pronoun]");
const doubtful = all(".doubtful");
const entries = new Map(); // Each article's entry in the list of files.
let chosen = null;
let place = null; // The pronoun that steps start from. It outlasts the panel.

function markCurrent(article) {
  contents.querySelector(".current")?.classList.remove("current");
  entries.get(article).classList.add("current");
}

function light(article, chain) {
  for (const mark of all(".lit, .antecedent, .has-choice")) mark.classList.remove("lit", "antecedent", "has-choice");
  for (const name of all('[aria-pressed="true"]')) name.setAttribute("aria-pressed", "false");
  if (!article) return [];
  markCurrent(article);
  article.classList.add("has-choice");
  entries.get(article).querySelector(`[data-chain="${chain}"]`)?.setAttribute("aria-pressed", "true");
  const mentions = all(`.text [data-chain="${chain}"]`, article);
  for (const mention of mentions) mention.classList.add("lit");
  return mentions;
}

function choose(pronoun) {
  chosen?.setAttribute("aria-expanded", "false");
  chosen = pronoun;
  const article = pronoun?.closest("article");
  const number = doubtful.indexOf(pronoun) + 1;
  light(article, pronoun?.dataset.chain);
  aside.classList.toggle("open", Boolean(pronoun));
  document.getElementById("position").textContent = `${number ? `${number} of ` : ""}${doubtful.length} doubtful`;
  if (!pronoun) return panel.replaceChildren();
  place = pronoun;
  const answer = article.querySelector(".answers").children[pronoun.dataset.pronoun];
  panel.replaceChildren(answer.cloneNode(true));
  aside.scrollTop = 0;
  pronoun.setAttribute("aria-expanded", "true");
  for (const at of answer.dataset.antecedents.split(" ")) {
    article.querySelector(`[data-at="${at}"]`)?.classList.add("antecedent");
  }
  pronoun.scrollIntoView({ block: "nearest" });
}

function dismiss() {
  if (aside.contains(document.activeElement)) chosen?.focus({ preventScroll: true });
  choose(null);
}

// The next or previous of some pronouns, round the ends of the page.
function step(among, direction) {
  const from = pronouns.indexOf(document.activeElement.closest("[data-pronoun]") ?? place);
  const wanted = new Set(among);
  const ahead = direction > 0 ? pronouns.slice(from + 1) : pronouns.slice(0, Math.max(from, 0)).reverse();
  const next = ahead.find((pronoun) => wanted.has(pronoun)) ?? among.at(direction > 0 ? 0 : -1);
  if (!next) return;
  if (!document.activeElement.dataset.step) next.focus({ preventScroll: true });
  choose(next);
}

// Tab runs from the chosen pronoun through its panel, and on to what follows that pronoun.
function tab(event) {
  const stops = all("a, summary", panel);
  if (!chosen) return;
  if (event.target === (event.shiftKey ? stops[0] : chosen)) {
    event.preventDefault();
    (event.shiftKey ? chosen : stops[0]).focus({ preventScroll: event.shiftKey });
  } else if (!event.shiftKey && event.target === stops.at(-1)) {
    chosen.focus({ preventScroll: true });
  }
}

for (const article of all("article")) {
  const entry = contents.appendChild(document.createElement("div"));
  const title = entry.appendChild(document.createElement("button"));
  entry.className = "file";
  title.append(...article.querySelector("h2").cloneNode(true).childNodes);
  entry.append(article.querySelector(".entities"));
  entries.set(article, entry);
  entry.addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    if (!button) return;
    const wasLit = button.getAttribute("aria-pressed") === "true";
    choose(null);
    if (button === title) {
      markCurrent(article);
      article.scrollIntoView();
    } else if (!wasLit) {
      light(article, button.dataset.chain)[0]?.scrollIntoView({ block: "nearest" });
    }
  });
}

// The list shows the entities of the text that is near the top of the window.
const reading = new IntersectionObserver(
  (changes) => changes.filter((one) => one.isIntersecting && !chosen).forEach((one) => markCurrent(one.target)),
  { rootMargin: "-10% 0px -89% 0px" },
);
for (const article of entries.keys()) reading.observe(article);
if (entries.size) markCurrent(document.querySelector("article"));
contents.open = matchMedia("(min-width: 66.01rem)").matches;
for (const button of all("[data-step]")) button.disabled = !doubtful.length;
choose(null);

// Until the header has scrolled away, the side columns have less than the window's height.
function fit() {
  const above = `${Math.max(document.querySelector("main").getBoundingClientRect().top, 16)}px`;
  for (const column of all("nav, aside")) column.style.setProperty("--above", above);
}
for (const event of ["scroll", "resize"]) addEventListener(event, fit, { passive: true });
fit();

document.addEventListener("click", ({ target }) => {
  const pronoun = target.closest("[data-pronoun]");
  if (pronoun) choose(pronoun);
  else if (target.dataset.step) step(doubtful, Number(target.dataset.step));
  else if (target.id === "close") dismiss();
});

document.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key === "Tab") return tab(event);
  const pronoun = event.target.closest("[data-pronoun]");
  const press = pronoun && (() => choose(pronoun));
  const action = {
    Escape: dismiss,
    Enter: press,
    " ": press,
    ArrowRight: () => step(pronouns, 1),
    ArrowLeft: () => step(pronouns, -1),
    n: () => step(doubtful, 1),
    p: () => step(doubtful, -1),
  }[event.key];
  if (action && !event.shiftKey) {
    event.preventDefault();
    action();
  }
});
