"""Fill the patterns of short_texts.txt, and print labelled JSON Lines for the document model's recipe."""

import argparse
import json
import random
import re
from pathlib import Path
from typing import Any

FILLS = 16
_CASES = {"MAN": ("he", "him", "his"), "WOMAN": ("she", "her", "her")}


def _filled(pattern: str, slots: dict[str, list[str]], generator: random.Random) -> str:
    values = {}
    for name, fillers in slots.items():
        values[name], values[f"{name}2"] = generator.sample(fillers, 2)
    for suffix in ("", "2"):
        gender = generator.choice(sorted(_CASES))
        values[f"P{suffix}"] = values[gender + suffix]
        values |= {form + suffix: word for form, word in zip(_CASES["MAN"], _CASES[gender], strict=True)}
    text = re.sub(
        r"(^|[.?:] |\n)((?:\[\S+ )*)([a-z])",
        lambda m: m[1] + m[2] + m[3].upper(),
        pattern.format_map(values).replace("\\n", "\n"),
    )
    return text.lower() if generator.random() < 0.08 else text


def _record(marked: str) -> dict[str, Any]:
    text, opened = "", []
    chains: dict[str, list[list[int]]] = {}
    pronouns: list[dict[str, Any]] = []
    for label, closes, words in re.findall(r"\[(\S+) |(\])|([^\[\]]+)", marked):
        text += words
        if label:
            opened.append((label, len(text)))
        elif closes:
            labels, start = opened.pop()
            for name in labels.split(","):
                place = {"start": start, "end": len(text)}
                if name.isdigit():
                    chains.setdefault(name, []).append([start, len(text)])
                elif "+" in name:
                    parts = [dict(zip(place, chains[part][0], strict=True)) for part in name.split("+")]
                    pronouns.append(place | {"kind": "entity", "antecedents": parts})
                else:
                    pronouns.append(place | {"kind": name, "antecedents": []})
    return {"text": text, "clusters": list(chains.values()), "pronouns": pronouns}


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    lines = Path(__file__).with_suffix(".txt").read_text("utf-8").splitlines()
    lines = [line for line in lines if line and not line.startswith("#")]
    slots = {line.split(" = ")[0]: line.split(" = ")[1].split(" | ") for line in lines if " = " in line}
    generator = random.Random(0)
    for pattern in (line for line in lines if " = " not in line):
        for marked in dict.fromkeys(_filled(pattern, slots, generator) for _ in range(FILLS)):
            print(json.dumps(_record(marked)))


if __name__ == "__main__":
    main()
