"""What the rest of the program needs of linking files: reading a folder, checking it, and writing links and queries."""

from kbpassess.formats.link_edl import write_run
from kbpassess.formats.link_rows import write_links
from kbpassess.formats.links.checks import check_links
from kbpassess.formats.links.linking_set import LinkingSet, read_linking
from kbpassess.formats.mentions import write_mentions

__all__ = ["LinkingSet", "check_links", "read_linking", "write_links", "write_mentions", "write_run"]
