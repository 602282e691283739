"""Clusters the mentions that have no entry, by their reformulated name (CUNY paper, section 3.2.4)."""

from collections.abc import Sequence
from itertools import count

from linking.names import fold
from linking.records import NIL, Link


def cluster_nils(links: Sequence[Link], names: Sequence[str]) -> list[Link]:
    """Give each bare NIL the cluster of its name. Clusters that are already named stay as they are."""
    taken = {link.link for link in links}
    free = (cluster for number in count(1) if (cluster := f"{NIL}{number:05}") not in taken)
    named = [(link, fold(name)) for link, name in zip(links, names, strict=True)]
    clusters = dict(zip(dict.fromkeys(name for link, name in named if link.link == NIL), free, strict=False))
    return [link._replace(link=clusters[name]) if link.link == NIL else link for link, name in named]
