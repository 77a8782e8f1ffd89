"""Extracts, which a recipient's agent reads in place of a message, and the detection of prices and commitments."""

from .assembly import Extract, Intent, make_extract
from .deals import commitment_spans, deal_spans, names_price, reads_as_commitment

__all__ = ["Extract", "Intent", "commitment_spans", "deal_spans", "make_extract", "names_price", "reads_as_commitment"]
