"""The baseline for building: a plain `IndexWriter` fed every sentence, with its text and URL stored.

It reads and splits with the project's code, reuses one document, and runs with the project's JVM options.
Usage: `python -m ...index_baseline FOLDER SOURCE...`
"""

import sys

from indexing.lucene import java, lucene
from indexing.records import parse_record, read_records
from indexing.sources import ReadOptions, find_sources


def main(folder: str, *paths: str) -> None:
    directory = lucene("store.FSDirectory").open(java("java.io.File")(folder).toPath())
    config = lucene("index.IndexWriterConfig")(lucene("analysis.standard.StandardAnalyzer")())
    writer = lucene("index.IndexWriter")(directory, config)
    text = lucene("document.TextField")("text", "", lucene("document.Field$Store").YES)
    address = lucene("document.StoredField")("url", "")
    document = lucene("document.Document")()
    document.add(text)
    document.add(address)
    for source in find_sources(paths)[0]:
        for number, record in read_records(source, ReadOptions()):
            sentences, url = parse_record(source, number, record, ReadOptions())
            address.setStringValue(url)
            for sentence in sentences:
                text.setStringValue(sentence)
                writer.addDocument(document)
    writer.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
