from typing import NamedTuple

from rest_framework import serializers

from kbpassess.api.conventions import Call, Paged, operation, route
from kbpassess.dashboard.reading import Dashboard, load_audit, load_coverage, load_dashboard, refresh_survey
from kbpassess.dashboard.records import Coverage
from kbpassess.errors import Refusal
from kbpassess.evaluations.models import Role


class Latest(NamedTuple):
    is_updating: bool
    dashboard: Dashboard | None


class CoverageFilters(serializers.Serializer):
    by = serializers.ChoiceField(["slot", "query", "type", "document"], help_text="The last two are for linking.")


@operation(Role.ADMIN, reply=Latest)
def show_dashboard(call: Call) -> Latest:
    """The latest figures. If they are out of date a job renews them: ask again until `is_updating` is false."""
    job = refresh_survey(call.evaluation)
    return Latest(bool(job and job.is_unfinished), load_dashboard(call.evaluation, load_audit(call.evaluation)))


@operation(Role.ADMIN, filters=CoverageFilters, reply=Paged(Coverage))
def list_coverage(call: Call) -> list[Coverage]:
    """Least covered first, as of the dashboard's latest figures."""
    tables = load_coverage(call.evaluation)
    if tables and call.filters["by"] not in tables:
        raise Refusal(f"Coverage here is by {' or '.join(tables)}.")
    return tables.get(call.filters["by"], [])


urlpatterns = [
    route("dashboard/", "api-dashboard", get=show_dashboard),
    route("dashboard/coverage/", "api-coverage", get=list_coverage),
]
