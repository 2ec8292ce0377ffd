"""The commands `index build|mine|info|verify` and `search`."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from resolver.cli import options
from resolver.cli.output import STARTER_NOTICE, json_line, printable, progress, warn
from resolver.home import default_index, starter_index

if TYPE_CHECKING:
    from indexing import Index
    from indexing.manifest import Manifest

_LEFT_OUT = {
    "unwanted": "with no pronoun near a connective",
    "length": "too short or too long",
    "boilerplate": "of web boilerplate",
}


def register(commands: options.Commands) -> None:
    group = commands.add_parser("index", help="build, mine, describe or verify an index")
    index = group.add_subparsers(metavar="COMMAND", required=True)

    build = options.add_command(
        index,
        "build",
        _build,
        "index files, folders or a named C4 slice, adding to what the index holds",
        ["index build articles", "index build notes.txt --keep all --index notes", "index build c4-en-1"],
    )
    build.add_argument(
        "sources",
        nargs="+",
        metavar="SOURCE",
        help="text, JSON Lines or CoNLL-U (also .gz, .zst), Parquet, a folder of them, or a slice: "
        "c4-en-1, c4-en-10, c4-en-100, c4-en, c4-realnewslike",
    )
    build.add_argument(
        "--index", type=Path, metavar="DIR", help="default: PRECEDENT_INDEX, then your own index"
    )
    build.add_argument(
        "--keep",
        choices=("precedents", "all"),
        help="sentences with a pronoun near a connective (the default for a new index), or all",
    )
    options.add_text_field(build)
    options.add_encoding(build)
    build.add_argument("--skip-bad", action="store_true", help="count bad records instead of stopping at one")
    build.add_argument("--replace", action="store_true", help="drop what the index holds instead of adding")
    options.add_workers(build, "all cores")

    mine = options.add_command(
        index, "mine", _mine, "parse the indexed sentences into examples", ["index mine"]
    )
    options.add_index(mine)
    options.add_workers(mine, "all cores")

    info = options.add_command(index, "info", _info, "describe an index", ["index info --format json"])
    options.add_index(info)
    options.add_format(info)

    verify = options.add_command(index, "verify", _verify, "check every file of an index", ["index verify"])
    options.add_index(verify)

    search = options.add_command(
        commands,
        "search",
        _search,
        "find indexed sentences by a pattern of words and wildcards",
        ["search '* shot * but * not shoot *'", "search 'thanked * because' --limit 50 --format json"],
    )
    search.add_argument(
        "pattern", metavar="PATTERN", help="words, with * for 1 to 15 others; put it in quotes"
    )
    options.add_index(search)
    search.add_argument("--limit", type=options.positive_integer, default=16, metavar="N", help="default: 16")
    options.add_format(search)


def _build(arguments: argparse.Namespace) -> None:
    from resolver.indexes import build_index

    with progress() as show:
        built = build_index(
            arguments.sources,
            arguments.index,
            keep=arguments.keep,
            text_field=arguments.text_field,
            encoding=arguments.encoding,
            skip_bad=arguments.skip_bad,
            replace=arguments.replace,
            workers=arguments.workers,
            scheduler=arguments.scheduler,
            progress=show,
        )
    if built.ignored:
        warn(f"passed over {_count(len(built.ignored), 'file')} of another type, such as {built.ignored[0]}")
    read = f"{_count(built.sentences_added, 'sentence')} from {_count(built.sources_read, 'source')}"
    if old := built.replaced:
        mined = " and its mined examples" if old.derived else ""
        print(f"Replaced the index's {_count(old.sentences, 'sentence')}{mined} with {read}.")
    elif built.sources_read:
        print(f"Added {read}.")
    else:
        print("Nothing to add: these sources are indexed already.")
    _describe(built.path, built.manifest)


def _mine(arguments: argparse.Namespace) -> None:
    from resolver.indexes import mine_index

    with progress() as show:
        mine_index(arguments.index, workers=arguments.workers, scheduler=arguments.scheduler, progress=show)
    with _open(arguments) as index:
        _describe(index.path, index.manifest)


def _info(arguments: argparse.Namespace) -> None:
    with _open(arguments) as index:
        if arguments.format == "json":
            print(json_line({"path": str(index.path), "bytes": index.size(), **index.manifest.to_json()}))
        else:
            _describe(index.path, index.manifest)
            print(f"Size         {index.size() / 1e6:,.1f} MB")


def _verify(arguments: argparse.Namespace) -> None:
    with _open(arguments) as index:
        index.verify()
        print(printable(f"{index.path} is intact (fingerprint {index.fingerprint})."))


def _search(arguments: argparse.Namespace) -> None:
    with _open(arguments) as index:
        hits = index.search(arguments.pattern, arguments.limit)
    for hit in hits:
        if arguments.format == "json":
            print(json_line({**hit._asdict(), "score": round(hit.score, 6)}))
        else:
            print(printable(f"{hit.score:6.2f}  {hit.text}  [{hit.url}]"))
    if not hits:
        filtered = sum(index.manifest.counts[reason] for reason in _LEFT_OUT)
        hint = (
            f"; the build left out {filtered:,} that cannot serve as precedents, "
            "and `index build --keep all` keeps them"
        )
        warn(f"no match among {_count(len(index), 'sentence')}{hint if filtered else ''}")


def _open(arguments: argparse.Namespace) -> Index:
    from indexing import Index

    index = Index.open(arguments.index or default_index())
    if not arguments.index and index.path == starter_index().absolute():
        warn(STARTER_NOTICE)
    return index


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _describe(path: Path, manifest: Manifest) -> None:
    counts = manifest.counts
    filtered = [f"{counts[reason]:,} {why}" for reason, why in _LEFT_OUT.items() if counts[reason]]
    mined = manifest.derived.get("examples", {}).get("sentences", 0)
    unmined = "" if mined == manifest.sentences else "; `precedent index mine` adds the rest to the counts"
    rows = {
        "Index": path,
        "Fingerprint": manifest.fingerprint,
        "Sources": f"{len(manifest.sources):,}, with {_count(counts['records'], 'record')}",
        "Skipped": counts["skipped"] and _count(counts["skipped"], "bad record"),
        "Sentences": f"{manifest.sentences:,} of {counts['read']:,} read",
        "Duplicates": counts["duplicates"] and f"{counts['duplicates']:,}",
        "Left out": filtered and f"{', '.join(filtered)}; --keep all keeps them",
        "Mined": _count(mined, "sentence") + unmined,
    }
    for name, value in rows.items():
        if value:
            print(printable(f"{name:<12} {value}"))
