"""Large jobs: many texts on many workers, with the finished ones kept."""

from resolver.batch.parallel import map_in_order

__all__ = ["map_in_order"]
