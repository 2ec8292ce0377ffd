"""The one file that calls into Java. Lucene holds postings and sentence ids, and no text."""

import functools
import os
import threading
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from indexing.errors import PrecedentError
from indexing.jvm import start_java
from indexing.patterns import Pattern, Slot

MAX_SENTENCES = 2**31 - 129
K1, B = 0.9, 0.4  # Pyserini's BM25 parameters.

_FIELD, _ID = "words", "id"
_FIELD_DOC = "org.apache.lucene.search.FieldDoc"
_BUFFER_MB = 16.0
_LONGEST_WORD = 8_000
# pyjnius keeps the object of a call on the method, which all threads share, so they must take turns.
_turn = threading.RLock()


@functools.cache
def _start() -> tuple[Any, int]:
    """Pyserini's bridge, and the process that the JVM runs in."""
    return start_java(), os.getpid()


def start() -> None:
    """Start the JVM if it is not running, or say in one line why that cannot be done."""
    with _turn:
        if _start()[1] != os.getpid():
            raise PrecedentError("a fork of a process that built an index cannot build one; use 'spawn'")


@functools.cache
def java(name: str) -> Any:
    """A Java class by its full name."""
    start()
    return _start()[0].autoclass(name)


def lucene(name: str) -> Any:
    """A class under `org.apache.lucene`."""
    return java(f"org.apache.lucene.{name}")


def _cast(name: str, target: Any) -> Any:
    from jnius import cast

    return cast(java(name), target)


def _bridged[**P, T](function: Callable[P, T]) -> Callable[P, T]:
    """Turn Java's exceptions into `OSError`, and let go of the calling thread afterwards."""

    @functools.wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> T:
        start()
        import jnius

        try:
            with _turn:
                return function(*args, **kwargs)
        except jnius.JavaException as error:
            causes = [
                line for line in error.stacktrace or [] if line.startswith(("java.io.", "java.nio.file."))
            ]
            raise OSError(_first_line(causes[-1] if causes else error.innermessage or error)) from None
        finally:
            if threading.current_thread() is not threading.main_thread():
                jnius.detach()

    return call


def _first_line(error: object) -> str:
    return str(error).strip().partition("\n")[0]


def _path(path: Path) -> Any:
    """By way of a URI, which carries any file name whatever the locale."""
    return java("java.nio.file.Paths").get(java("java.net.URI")(path.absolute().as_uri()))


def _similarity() -> Any:
    return lucene("search.similarities.BM25Similarity")(K1, B)


@_bridged
def write_postings(folder: Path, batches: Iterable[tuple[bytes, bytes]]) -> None:
    """Index batches as one segment. Each has lines of words, and their ids as big-endian 64-bit numbers."""
    config = lucene("index.IndexWriterConfig")(lucene("analysis.core.WhitespaceAnalyzer")(_LONGEST_WORD))
    config.setSimilarity(_similarity())
    config.setRAMBufferSizeMB(_BUFFER_MB)
    config.setUseCompoundFile(False)
    config.setMergeScheduler(lucene("index.SerialMergeScheduler")())
    policy = lucene("index.LogDocMergePolicy")()  # Merges only neighbours, so documents keep their order.
    policy.setMergeFactor(100)
    policy.setNoCFSRatio(0.0)
    config.setMergePolicy(policy)
    directory = lucene("store.MMapDirectory")(_path(folder), lucene("store.NoLockFactory").INSTANCE)
    writer = lucene("index.IndexWriter")(directory, config)
    try:
        ids = _cast("java.nio.ByteBuffer", java("java.nio.ByteBuffer").allocate(1 << 20))
        add = _adder(writer, ids)
        for words, numbers in batches:
            ids.put(0, numbers, pass_by_reference=False).position(0)
            stream = java("java.io.ByteArrayInputStream")(words, pass_by_reference=False)
            text = java("java.io.InputStreamReader")(stream, "UTF-8")
            add.bindTo(java("java.io.BufferedReader")(text).lines().toList()).invokeWithArguments(_list([]))
        writer.forceMerge(1)
        writer.commit()
    finally:
        writer.rollback()
        directory.close()


def _adder(writer: Any, ids: Any) -> Any:
    """A Java loop that adds a document for each line of words in a list, with the next id in the buffer.

    It is composed from method handles, so a whole batch costs one call across the bridge and the
    project needs no compiled Java.
    """
    from jnius import find_javaclass

    handles = java("java.lang.invoke.MethodHandles")

    def bound(target: Any, method: str, descriptor: str) -> Any:
        signature = java("java.lang.invoke.MethodType").fromMethodDescriptorString(descriptor, None)
        declaring = find_javaclass(target.__javaclass__)
        return handles.publicLookup().findVirtual(declaring, method, signature).bindTo(target)

    words = lucene("document.TextField")(_FIELD, "", lucene("document.Field$Store").NO)
    number = lucene("document.NumericDocValuesField")(_ID, 0, signature="(Ljava/lang/String;J)V")
    set_words = bound(words, "setStringValue", "(Ljava/lang/String;)V")
    set_id = handles.collectArguments(bound(number, "setLongValue", "(J)V"), 0, bound(ids, "getLong", "()J"))
    add = bound(writer, "addDocument", "(Ljava/lang/Iterable;)J").bindTo(_list([words, number]))
    steps = handles.collectArguments(handles.collectArguments(add, 0, set_id), 0, set_words)
    return handles.iteratedLoop(None, None, handles.dropReturn(steps))


def _list(items: Iterable[Any]) -> Any:
    result = java("java.util.ArrayList")()
    for item in items:
        result.add(item)
    return result


@_bridged
def versions() -> str:
    """Those of Java and Lucene."""
    version = java("java.lang.System").getProperty("java.version")
    return f"Java {version}, Lucene {lucene('util.Version').LATEST.toString()}"


def load_search_classes() -> None:
    """Do now the part of a first search that needs no index."""
    for name in ("store.MMapDirectory", "index.DirectoryReader", "index.MultiReader", "search.IndexSearcher"):
        lucene(name)
    _in_order(Pattern.parse([("a", "b"), "* c"]))


class Postings:
    """All the shards' postings as one, so BM25's statistics are the whole index's."""

    @_bridged
    def __init__(self, folders: Sequence[Path]) -> None:
        directories = [lucene("store.MMapDirectory")(_path(folder)) for folder in folders]
        readers = [lucene("index.DirectoryReader").open(directory) for directory in directories]
        self._reader = lucene("index.MultiReader")(*readers)
        self._searcher = lucene("search.IndexSearcher")(
            self._reader, signature="(Lorg/apache/lucene/index/IndexReader;)V"
        )
        self._searcher.setSimilarity(_similarity())
        self._searcher.setQueryCache(None)
        sort_field = lucene("search.SortField")
        by_id = sort_field(_ID, lucene("search.SortField$Type").LONG)
        self._ranking = lucene("search.Sort")(sort_field.FIELD_SCORE, by_id)

    @_bridged
    def frequency(self, slot: Slot) -> int:
        """How many sentences have each of these words, summed."""
        return sum(self._reader.docFreq(_term(word)) for word in slot)

    @_bridged
    def best(self, pattern: Pattern, count: int, *, in_order: bool) -> list[tuple[int, float]]:
        """The best `count` (id, score), ties by id, that have the words: anywhere, or else `in_order`."""
        occur = lucene("search.BooleanClause$Occur")
        query = lucene("search.BooleanQuery$Builder")()
        for slot in pattern.slots:
            synonyms = lucene("search.SynonymQuery$Builder")(_FIELD)
            for word in slot:
                synonyms.addTerm(_term(word))
            query.add(synonyms.build(), occur.MUST)
        if in_order and sum(map(len, pattern.phrases)) > 1:
            query.add(lucene("queries.intervals.IntervalQuery")(_FIELD, _in_order(pattern)), occur.FILTER)
        hits = self._searcher.search(query.build(), count, self._ranking).scoreDocs
        return [(number, score) for score, number in (_cast(_FIELD_DOC, hit).fields for hit in hits)]

    @_bridged
    def close(self) -> None:
        self._reader.close()


def _bytes(word: str) -> Any:
    return lucene("util.BytesRef")(word.encode(), signature="([B)V")


def _term(word: str) -> Any:
    return lucene("index.Term")(_FIELD, _bytes(word))


def _in_order(pattern: Pattern) -> Any:
    """The gaps' upper bound is left to `Pattern.matches`: Lucene's minimal intervals lose matches to it."""
    intervals = lucene("queries.intervals.Intervals")

    def any_of(slot: Slot) -> Any:
        terms = [intervals.term(_bytes(word)) for word in slot]
        return getattr(intervals, "or")(False, _list(terms)) if len(terms) > 1 else terms[0]

    *leading, last = [intervals.phrase(*map(any_of, phrase)) for phrase in pattern.phrases]
    return intervals.ordered(*[intervals.extend(phrase, 0, 1) for phrase in leading], last)
