"""`precedent evaluate` and `precedent score`."""

import argparse
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

from indexing.errors import InputError
from resolver.api import Resolver
from resolver.cli import options
from resolver.cli.files import open_output
from resolver.cli.output import counter, harmless, json_line, warn
from resolver.cli.varied import add_varied, numbered, short_name, variants_of

if TYPE_CHECKING:
    from resolver.evaluation.benchmarks import Benchmark
    from resolver.evaluation.comparison import Contenders

_SINGLETONS = {"auto": None, "keep": True, "drop": False}
_REPORTED = (
    "min_confidence",
    "once_per",
    "replace_in_quotations",
    "replace_descriptions",
    "replace_speakers",
)


def _read_benchmarks(arguments: argparse.Namespace) -> list[Benchmark]:
    """All the files, so that a bad one is refused before any model loads."""
    from resolver.evaluation.benchmarks import read_benchmark

    benchmarks = []
    for path in arguments.files:
        read = read_benchmark(path, arguments.encoding, arguments.text_field)
        if not read.items and not any(document.clusters for document in read.documents):
            raise InputError(f"{path} has no coreference annotation to evaluate against")
        benchmarks.append(read.first(arguments.limit))
        for complaint in read.skipped:
            warn(f"{complaint}, and is left out")
    names = numbered(benchmark.name for benchmark in benchmarks)
    return [replace(benchmark, name=name) for benchmark, name in zip(benchmarks, names, strict=True)]


def _settings(resolver: Resolver, arguments: argparse.Namespace) -> dict[str, Any]:
    """The options that a report names. Those that do not apply, or were not given, are None."""
    return {
        "method": resolver.method,
        "model": resolver.model_path and short_name(resolver.model_path),
        "reader": arguments.reader if resolver.method in ("reader", "hybrid") else None,
        "decoding": arguments.decoding if resolver.method == "classifier" else None,
        "replace_confidence": arguments.replace_confidence,
        "limit": arguments.limit,
    } | {name: getattr(arguments, name) or None for name in _REPORTED}


def _write_report(
    format_: str, reports: Sequence[dict[str, Any]], contenders: Contenders, out: TextIO
) -> None:
    from resolver.evaluation.comparison import compare, differences
    from resolver.evaluation.comparison_tables import comparison_text
    from resolver.evaluation.tables import report_text
    from resolver.pages import write_comparison, write_evaluation

    several = len(reports) > 1
    figures = {"reports": reports, "comparison": compare(contenders)} if several else reports[0]
    if format_ == "json":
        print(json_line(figures), file=out)
    elif format_ == "text":
        print(harmless((comparison_text if several else report_text)(figures)), file=out)
    elif several:
        write_comparison(figures, differences(contenders), out)
    else:
        write_evaluation(
            figures, (row for runs in contenders.values() for run in runs for row in run.rows()), out
        )


def evaluate(arguments: argparse.Namespace) -> None:
    """Run one resolver or several on benchmark files, and report how they did."""
    from resolver.evaluation.runs import report, run_benchmarks

    if not arguments.files:
        raise InputError("name a FILE to evaluate on (see `precedent evaluate --help`)")
    if arguments.records and arguments.records.resolve() == (arguments.output or Path("-")).resolve():
        raise InputError("--records and the report need separate files")
    benchmarks = _read_benchmarks(arguments)
    inputs = [Path(path) for path in arguments.files]
    quotes = bool(arguments.records or arguments.format == "html" or any(one.items for one in benchmarks))
    with ExitStack() as stack:
        out = stack.enter_context(open_output(arguments.output, inputs))
        records = arguments.records and stack.enter_context(open_output(arguments.records, inputs))
        resolvers = {
            label: options.make_resolver(arguments, **variant, evidence=quotes)
            for label, variant in variants_of(arguments).items()
        }
        labels = {label: {"label": label} if len(resolvers) > 1 else {} for label in resolvers}
        reports, contenders = [], {}
        with counter("evaluating", len(resolvers) * sum(one.size for one in benchmarks), "items") as bar:
            for label in labels:
                resolver = resolvers.pop(label)  # Its models are freed before the next one's load.
                contenders[label] = run_benchmarks(
                    resolver,
                    benchmarks,
                    mentions=arguments.mentions,
                    singletons=_SINGLETONS[arguments.singletons],
                    workers=arguments.workers,
                    scheduler=arguments.scheduler,
                    advance=bar.update,
                )
                reports.append(
                    report(resolver, contenders[label], labels[label] | _settings(resolver, arguments))
                )
        for label, runs in contenders.items() if records else ():
            records.writelines(
                json_line(labels[label] | row.to_json()) + "\n" for run in runs for row in run.rows()
            )
        _write_report(arguments.format, reports, contenders, out)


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
        "measure a method, or compare several, on benchmark files",
        [
            "evaluate train.c.txt test.c.txt --method paper",
            "evaluate test.c.txt --method paper evidence sieve",
            "evaluate contracts.jsonl --model shipped my-model",
            "evaluate dev.conllu.gz --method evidence --format json",
            "evaluate gap-validation.tsv --format html --output report.html --records items.jsonl",
        ],
    )
    parser.add_argument(
        "files",
        nargs="*",
        action="extend",
        metavar="FILE",
        help="DPR, WSC, WinoGrande, GAP, WinoBias, labelled JSON Lines, CoNLL-2012 or CoNLL-U",
    )
    add_varied(parser)
    options.add_resolver(parser, several=True)
    options.add_workers(parser)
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
    parser.set_defaults(encoding=None)  # An XML file may declare its own.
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
