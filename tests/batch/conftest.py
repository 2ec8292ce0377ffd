import json

import pytest

from resolver import Resolver

NAMES = ["Mia", "Anna", "Zoë", "Ines", "Sarah"]


def story(number):
    return f"{NAMES[number % len(NAMES)]} sold {number + 2} pianos. She regretted the sale."


def json_lines(count):
    return [json.dumps({"id": f"r{number}", "text": story(number)}) + "\n" for number in range(count)]


@pytest.fixture
def resolve(precedent, tmp_path, monkeypatch):
    """`resolve` with a cheap method in an empty folder. A string is cut into arguments at its spaces."""
    monkeypatch.chdir(tmp_path)
    return lambda words, *more, **options: precedent(
        "resolve", "--method", "sieve", "--replace-confidence", 0, *words.split(), *more, **options
    )


class Work(list):
    """The texts that were resolved in this process. The one numbered `stop_at` raises `error` instead."""

    stop_at, error = None, KeyboardInterrupt


@pytest.fixture
def work(monkeypatch):
    done, resolve_item = Work(), Resolver.resolve_item

    def counted(resolver, item):
        if len(done) == done.stop_at:
            done.stop_at = None
            raise done.error
        done.append(item.text)
        return resolve_item(resolver, item)

    monkeypatch.setattr(Resolver, "resolve_item", counted)
    return done
