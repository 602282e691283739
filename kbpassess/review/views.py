from functools import partial

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from kbpassess.bases.opening import name_link, open_base
from kbpassess.desk.history import list_events, select_own_verdicts
from kbpassess.desk.pages import find_way_back
from kbpassess.desk.requests import MAX_ITEMS
from kbpassess.evaluations.access import require_role
from kbpassess.evaluations.models import Membership, Role, TaskType
from kbpassess.links.mentions import select_tasks
from kbpassess.links.models import RunLink
from kbpassess.paging import paginate, read_filters
from kbpassess.pool.runs import select_runs
from kbpassess.review.cards import find_card, find_mention
from kbpassess.review.corrections import select_alike
from kbpassess.review.descriptions import describe_decision
from kbpassess.review.entries import make_option
from kbpassess.review.history import select_history
from kbpassess.work.blinds import lift_veil, veil
from linking.records import NIL

SEARCH_RESULTS = 8

for_reviewers = require_role(Role.ASSESSOR, task=TaskType.LINKS)


class HistoryFilters(forms.Form):
    q = forms.CharField(label="Search", required=False, help_text="Search mentions")
    link = forms.ChoiceField(choices=[("", "Any link"), ("entry", "An entry"), (NIL, "NIL")], required=False)


@for_reviewers
def review_queue(request: HttpRequest, member: Membership) -> HttpResponse:
    judged = select_own_verdicts(member, select_tasks(member.evaluation)).count()
    return render(request, "review/queue.html", {"judged": judged})


@for_reviewers
def review_item(request: HttpRequest, member: Membership, pk: int) -> HttpResponse:
    lift_veil(member, pk)
    card = find_card(member, pk)
    context = {"card": card, "back": find_way_back(request, member.evaluation, "link-history")}
    if member.is_admin:
        lines = RunLink.objects.filter(run__in=select_runs(member.evaluation), query_id=card.mention.query_id)
        context |= {
            "lines": lines.select_related("run").order_by("run__name"),
            "events": list_events(card.mention, partial(describe_decision, card.base)),
        }
    return render(request, "review/item.html", context)


@for_reviewers
def show_document(request: HttpRequest, member: Membership, pk: int) -> HttpResponse:
    return render(request, "review/document.html", {"excerpt": find_card(member, pk).excerpt(whole=True)})


@for_reviewers
def offer_alike(request: HttpRequest, member: Membership, pk: int) -> HttpResponse:
    mention = find_mention(member, pk)
    alike = select_alike(mention, member.user_id).order_by("pk").values_list("pk", "docid", "name")
    everywhere = list(alike[:MAX_ITEMS])
    context = {
        "here": [pk for pk, _, _ in alike.filter(docid=mention.docid)[:MAX_ITEMS]],
        "everywhere": [pk for pk, _, _ in everywhere],
        "documents": len({docid for _, docid, _ in everywhere}),
        "names": list(dict.fromkeys(name for _, _, name in everywhere)),
    }
    return render(request, "review/alike.html", context)


@for_reviewers
def search_base(request: HttpRequest, member: Membership) -> HttpResponse:
    base, text = open_base(member.evaluation), request.GET.get("q", "")
    options = [make_option(base, entry) for entry in base.search(text, SEARCH_RESULTS)] if base else []
    return render(request, "review/results.html", {"options": options})


@for_reviewers
def show_history(request: HttpRequest, member: Membership) -> HttpResponse:
    form = HistoryFilters(request.GET)
    filters = read_filters(form)
    nil = filters["link"] == NIL if "link" in filters else None
    decisions = select_history(member, q=filters.get("q", ""), nil=nil)
    page, base = paginate(request, decisions), open_base(member.evaluation)
    veil(member, [decision.task.mention for decision in page])
    rows = [(decision, decision.task.mention, name_link(base, decision.value["label"])) for decision in page]
    return render(request, "review/history.html", {"form": form, "filters": filters, "page": page, "rows": rows})
