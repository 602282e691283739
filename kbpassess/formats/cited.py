"""Which documents an evaluation's files cite."""

from collections.abc import Iterable

from linking.records import Mention
from validation.evidence import list_cited_documents
from validation.records import Query, Response


def collect_cited(responses: Iterable[Response], subjects: Iterable[Query | Mention]) -> set[str]:
    cited = {docid for response in responses for docid in list_cited_documents(response)}
    return cited | {subject.docid for subject in subjects}
