"""The methods, one a file. Importing this module loads none of them."""

METHODS = {
    "hybrid": "hybrid.Hybrid",
    "evidence": "evidence.EvidenceMethod",
    "reader": "reader.ReaderMethod",
    "paper": "paper.Paper",
    "sieve": "sieve.Sieve",
    "surface": "surface.Surface",
    "mention-ranker": "mention_ranker.MentionRanker",
    "centering": "centering.Centering",
    "classifier": "classifier.Classifier",
}
DECODINGS = ("best-first", "graph")
