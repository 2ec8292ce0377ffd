"""What the readers of Markdown and HTML find in a text."""

from dataclasses import dataclass, field

from resolver.text.mapped import Offsets, Splice


@dataclass
class Markup:
    """`changes` take the markup out, and may overlap. `quotes` are block quotations."""

    changes: list[Splice] = field(default_factory=list)
    headings: list[Offsets] = field(default_factory=list)
    quotes: list[Offsets] = field(default_factory=list)
