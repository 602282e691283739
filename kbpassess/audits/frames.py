"""Stores an audit's frame by response id, since indices shift when runs come and go."""

import numpy as np

from kbpassess.audits.models import Audit
from linking.arrays import Ints
from validation.audit.sampling import Frame

_ROW = np.dtype([("id", "<i8"), ("confidence", "<f8"), ("weight", "<f8"), ("key", "<f8")])


def pack_frame(frame: Frame, ids: Ints) -> bytes:
    return np.rec.fromarrays([ids[frame.responses], frame.confidence, frame.weight, frame.key], dtype=_ROW).tobytes()


def unpack_frame(audit: Audit, ids: Ints) -> tuple[Frame, int]:
    """Return the frame and the sample's size, both without the responses that have left the pool.

    What remains is still a random sample of what remains.
    """
    rows = np.frombuffer(audit.frame or b"", dtype=_ROW)
    remains = np.isin(rows["id"], ids)
    rows = rows[remains]
    frame = Frame(np.searchsorted(ids, rows["id"]), rows["confidence"], rows["weight"], rows["key"])
    return frame, int(np.count_nonzero(remains[: audit.size]))
