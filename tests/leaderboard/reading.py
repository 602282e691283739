from tests.cast import finish_jobs


def read_scored(admin, route="scores", *arguments, **query):
    """Return a page once the job that it asks for has run."""
    admin.client.get(admin.url(route, *arguments), query)
    finish_jobs(admin.evaluation)
    return admin.read(route, *arguments, **query)


def read_runs(admin, **flags):
    return {run["run"]: run for run in read_scored(admin, **flags).context["runs"]}
