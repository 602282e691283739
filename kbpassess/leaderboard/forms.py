from collections.abc import Iterable, Mapping
from typing import Any

from django import forms

from validation.scoring import Leniency

KINDS = {
    "wrong": "Wrong",
    "inexact": "Inexact",
    "repeated": "Repeated",
    "known": "Already known",
    "ignored": "Ignored",
    "unjudged": "Unjudged",
    "unlinked": "NIL, but in the base",
    "missed": "Missed",
}

LINK_MEASURES = {
    "micro_accuracy": "Accuracy",
    "macro_accuracy": "Accuracy, each entity counting once",
    "strong_link_match": "Links to entries",
    "strong_nil_match": "NILs",
    "strong_all_match": "Links and NILs",
    "strong_mention_match": "Mentions answered",
    "strong_typed_mention_match": "Types",
    "strong_typed_link_match": "Links to entries, with types",
    "strong_typed_nil_match": "NILs, with types",
    "strong_typed_all_match": "Links and NILs, with types",
    "entity_match": "Entries named in each document",
    "b_cubed": "Clusters by B-cubed",
    "b_cubed_plus": "Clusters and links by B-cubed+",
    "mention_ceaf": "Clusters by CEAF",
    "typed_mention_ceaf": "Clusters and types by CEAF",
    "mention_ceaf_plus": "Clusters and links by CEAF",
    "typed_mention_ceaf_plus": "Clusters, links and types by CEAF",
}


class Filters(forms.Form):
    """Choices depend on the board, so each page offers its own."""

    def offer(self, name: str, label: str, choices: Iterable[tuple[str, str]]) -> None:
        self.fields[name] = forms.ChoiceField(label=label, choices=list(choices), required=False)

    def offer_any(self, name: str, noun: str, values: Iterable[str]) -> None:
        self.offer(name, noun.capitalize(), [("", f"Any {noun}"), *((value, value) for value in sorted(set(values)))])


class SlotFilters(Filters):
    anydoc = forms.BooleanField(label="Ignore the cited document", required=False)
    ignoreoffsets = forms.BooleanField(label="Ignore offsets", required=False)
    nocase = forms.BooleanField(label="Ignore letter case", required=False)


class DownloadFilters(forms.Form):
    run = forms.CharField(required=False, strip=False)
    team = forms.CharField(required=False, strip=False)
    part = forms.CharField(required=False)
    measure = forms.CharField(required=False)
    kind = forms.CharField(required=False)
    q = forms.CharField(required=False)


def read_leniency(filters: Mapping[str, Any]) -> Leniency:
    return Leniency(**{flag: bool(filters.get(flag)) for flag in SlotFilters.base_fields})
