"""Paging and filtering of lists."""

from typing import Any

from django import forms
from django.core.paginator import Page, Paginator
from django.http import HttpRequest

PAGE_SIZE = 50


def paginate(request: HttpRequest, rows: Any) -> Page:
    """Return the page of a list or queryset that the address asks for, as `parts/pager.html` shows it."""
    return Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page"))


def read_filters(form: forms.Form) -> dict[str, Any]:
    """Return the filters that are set. One that cannot be read is shown as unset, and filters nothing."""
    form.is_valid()
    return {name: value for name, value in form.cleaned_data.items() if value}
