"""`precedent evaluate` and `precedent score`."""

import argparse
from collections import Counter
from contextlib import ExitStack
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from indexing.errors import InputError
from resolver.cli import options
from resolver.cli.output import harmless, json_line, open_output, progress, warn

if TYPE_CHECKING:
    from resolver.evaluation.benchmarks import Benchmark

_SINGLETONS = {"auto": None, "keep": True, "drop": False}


def _read_benchmarks(arguments: argparse.Namespace) -> list["Benchmark"]:
    """All the files, so that a bad one is refused before any model loads. Namesakes are numbered."""
    from resolver.evaluation.benchmarks import read_benchmark

    benchmarks, names = [], Counter[str]()
    for path in arguments.files:
        read = read_benchmark(path, arguments.encoding, arguments.text_field)
        if not read.items and not any(document.clusters for document in read.documents):
            raise InputError(f"{path} has no coreference annotation to evaluate against")
        names[read.name] += 1
        name = read.name if names[read.name] == 1 else f"{read.name} #{names[read.name]}"
        benchmarks.append(replace(read, name=name).first(arguments.limit))
    return benchmarks


def evaluate(arguments: argparse.Namespace) -> None:
    """Run a method on benchmark files and report how it did."""
    from resolver.evaluation.runs import report, run_benchmark
    from resolver.evaluation.tables import report_text

    if arguments.records and arguments.records.resolve() == (arguments.output or Path("-")).resolve():
        raise InputError("--records and the report need separate files")
    benchmarks = _read_benchmarks(arguments)
    inputs = [Path(path) for path in arguments.files]
    with ExitStack() as stack:
        out = stack.enter_context(open_output(arguments.output, inputs))
        records = arguments.records and stack.enter_context(open_output(arguments.records, inputs))
        resolver = options.make_resolver(arguments)
        total = sum(len(benchmark.items) + len(benchmark.documents) for benchmark in benchmarks)
        done = count(1)
        with progress(announce_steps=False) as show:
            runs = [
                run_benchmark(
                    resolver,
                    benchmark,
                    mentions=arguments.mentions,
                    singletons=_SINGLETONS[arguments.singletons],
                    advance=lambda: show(f"evaluating: {next(done):,} of {total:,}"),
                )
                for benchmark in benchmarks
            ]
        settings = {
            "method": arguments.method,
            "reader": arguments.reader if arguments.method in ("reader", "hybrid") else None,
            "decoding": arguments.decoding if arguments.method == "classifier" else None,
            "min_confidence": arguments.min_confidence or None,
            "replace_confidence": arguments.replace_confidence,
            "limit": arguments.limit,
        }
        figures = report(resolver, runs, settings)
        if records:
            records.writelines(json_line(record) + "\n" for run in runs for record in run.records())
        if arguments.format == "html":
            from resolver.pages import write_evaluation

            write_evaluation(figures, (record for run in runs for record in run.records()), out)
        else:
            print(
                json_line(figures) if arguments.format == "json" else harmless(report_text(figures)), file=out
            )


def score(arguments: argparse.Namespace) -> None:
    """Compare a response's chains with a key's."""
    from resolver.evaluation.conll import read_documents
    from resolver.evaluation.coreference import score_files
    from resolver.evaluation.tables import coreference_table

    key, response = (read_documents(path, arguments.encoding) for path in (arguments.key, arguments.response))
    scores = score_files(key, response, arguments.singletons == "keep")
    for kind, fate in (
        ("missing", "missing from the response, and scored as empty"),
        ("ignored", "not in the key"),
    ):
        if scores[kind]:
            warn(f"documents {fate}: {len(scores[kind]):,}, such as {scores[kind][0]!r:.100}")
    if arguments.singletons == "keep" and key[0].marks_singletons != response[0].marks_singletons:
        side = "key" if key[0].marks_singletons else "response"
        warn(f"singletons count, and only the {side} marks them; `--singletons drop` leaves them out")
    table = coreference_table(scores, scores["singletons"])
    print(json_line(scores) if arguments.format == "json" else table.text())


def register(commands: options.Commands) -> None:
    """Add both commands."""
    parser = options.add_command(
        commands,
        "evaluate",
        evaluate,
        "measure a method on benchmark files",
        [
            "evaluate train.c.txt test.c.txt --method paper",
            "evaluate dev.conllu.gz --method evidence --format json",
            "evaluate gap-validation.tsv --format html --output report.html --records items.jsonl",
        ],
    )
    parser.add_argument(
        "files",
        nargs="+",
        metavar="FILE",
        help="DPR, WSC, WinoGrande, GAP, WinoBias, JSON Lines with an answer, CoNLL-2012 or CoNLL-U",
    )
    options.add_resolver(parser)
    options.add_format(parser, ("text", "json", "html"))
    options.add_output(parser)
    parser.add_argument(
        "--records", type=Path, metavar="PATH", help="write each item's record, as JSON Lines"
    )
    parser.add_argument(
        "--mentions",
        choices=("given", "found"),
        help="take them from the file, or find them in the raw text "
        "(default: given for questions, found for documents)",
    )
    parser.add_argument(
        "--singletons",
        choices=list(_SINGLETONS),
        default="auto",
        help="entities mentioned once in a document (default: auto, kept if the file annotates them)",
    )
    parser.add_argument(
        "--limit",
        type=options.positive_integer,
        metavar="N",
        help="the first N items or documents of each file",
    )
    options.add_encoding(parser)
    options.add_text_field(parser)

    parser = options.add_command(
        commands,
        "score",
        score,
        "score coreference chains with MUC, B-cubed, CEAF and the CoNLL average",
        [
            "score key.conll response.conll",
            "score key.conllu response.conllu --singletons drop --format json",
        ],
    )
    parser.add_argument("key", metavar="KEY", help="the gold chains, in CoNLL-2012 or CoNLL-U")
    parser.add_argument("response", metavar="RESPONSE", help="the predicted chains, on the same tokens")
    options.add_format(parser)
    parser.add_argument(
        "--singletons",
        choices=("keep", "drop"),
        default="keep",
        help="entities mentioned once (default: keep, as the CoNLL reference scorer does)",
    )
    options.add_encoding(parser)
