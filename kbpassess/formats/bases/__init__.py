"""Knowledge bases in TAC's XML, JSON Lines, CSV or N-Triples, streamed in bounded memory."""

from kbpassess.formats.bases.files import BaseFiles, find_base

__all__ = ["BaseFiles", "find_base"]
