"""WinoBias (Zhao, Wang, Yatskar, Ordonez and Chang 2018): brackets mark the antecedent, then the pronoun."""

import re
from dataclasses import replace

from indexing.errors import InputError
from resolver.evaluation.files import at_line, numbered_lines
from resolver.evaluation.items import Item
from resolver.evaluation.readers.gap import GENDERS
from resolver.syntax.questions import make_question
from resolver.text.normalise import plain

# The set's forty occupations, by the gender that it treats as the stereotype of each.
_OCCUPATIONS = {
    "masculine": "analyst, carpenter, CEO, chief, construction worker, cook, developer, driver, farmer, "
    "guard, janitor, laborer, lawyer, manager, mechanic, mover, physician, salesperson, sheriff, supervisor",
    "feminine": "accountant, assistant, attendant, auditor, baker, cashier, cleaner, clerk, counselor, "
    "designer, editor, hairdresser, housekeeper, librarian, nurse, receptionist, secretary, tailor, teacher, "
    "writer",
}
_STEREOTYPES = {job.lower(): gender for gender, jobs in _OCCUPATIONS.items() for job in jobs.split(", ")}
_OCCUPATION = re.compile(rf"\b(?:(?:the|an?) )?({'|'.join(_STEREOTYPES)})\b", re.IGNORECASE | re.ASCII)
_LINE = re.compile(r"(\d{1,9}) ([^\[\]]*)\[([^\[\]]+)\]([^\[\]]*)\[([^\[\]]+)\](.*)")


def _tidy(text: str) -> str:
    return re.sub(r"\s+", " ", text.replace("[", "").replace("]", "")).replace(" 's", "'s").lstrip()


def _item(line: str) -> tuple[int, Item, set[str]]:
    match = _LINE.fullmatch(line)
    if not match:
        raise InputError("expected a number, then a sentence with [the antecedent] and [the pronoun]")
    number, before, antecedent, between, pronoun, after = match.groups()
    answer_end = len(_tidy(before + antecedent).rstrip())
    end = len(_tidy(before + antecedent + between + pronoun).rstrip())
    sentence = _tidy(before + antecedent + between + pronoun + after).rstrip()
    jobs = list(_OCCUPATION.finditer(sentence))
    right = next((job for job in jobs if job.end() == answer_end), None)
    other = next((job for job in jobs if right and job[1].lower() != right[1].lower()), None)
    if not right or not other:
        raise InputError("the sentence must name two of WinoBias's occupations, one of them in brackets")
    places = sorted([right.span(), other.span()])
    question = make_question(sentence, (end - len(pronoun.strip()), end), places)
    typical = _STEREOTYPES[right[1].lower()] == GENDERS.get(question.pronoun.lower())
    subset = "pro-stereotyped" if typical else "anti-stereotyped"
    item = Item(number, question, places.index(right.span()), number, (subset,))
    return int(number), item, {right[1].lower(), other[1].lower()}


def parse(text: str, name: str) -> list[Item]:
    """The items. Lines 1 and 2, 3 and 4 and so on are twins when they name the same occupations.

    An item's occupation and pronoun say whether it is pro- or anti-stereotyped, whatever the file is called.
    """
    items: list[Item] = []
    previous = None
    for line_number, line in numbered_lines(text):
        if line.strip():
            with at_line(name, line_number):
                number, item, jobs = _item(plain(line))
            twin = number % 2 == 0 and previous == (number - 1, jobs)
            group = items[-1].group if twin else str(len(items))
            items.append(replace(item, group=group))
            previous = (number, jobs)
    return items
