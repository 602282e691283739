from kbpassess.formats.problems import FILES_SHOWN, LINES_SHOWN, Report, Severity, quote


def test_a_problem_names_file_line_and_remedy():
    report = Report()
    report.error("runs/a.tsv", 12, "It is bent.", "Straighten it.")
    assert [str(problem) for problem in report.problems] == ["runs/a.tsv:12: error: It is bent. Straighten it."]


def test_only_an_error_fails_a_report_and_it_is_listed_first():
    report = Report()
    report.note("a", None, "Seen.", "")
    report.warn("a", 1, "Odd.", "")
    assert not report.failed
    report.error("a", 2, "Bad.", "")
    assert report.failed
    assert [problem.severity for problem in report.problems] == list(Severity)


def test_repeats_in_a_file_are_folded_without_hiding_another_kind():
    report = Report()
    for line in range(1, 1001):
        report.warn("a", line, f"Line {line} is odd.", "Even it.")
    report.warn("a", 2000, "It is bent.", "Straighten it.")
    assert [problem.line for problem in report.problems] == [1, 2, 3, None, 2000]
    assert "997 more" in report.problems[LINES_SHOWN].message
    assert [count for _, count in report.summarise(Severity.WARNING)] == [1000, 1]


def test_repeats_across_many_files_are_folded():
    report = Report()
    for file in range(FILES_SHOWN + 500):
        report.error(f"key/{file}", 1, "Bad.", "Mend it.")
    assert len(report.problems) == FILES_SHOWN + 1
    assert "500 more" in report.problems[-1].message


def test_quoted_values_are_short_and_show_what_is_invisible():
    assert quote("a\tb\xa0é") == "“a\\tb\\xa0é”"
    assert len(quote("x" * 9000)) < 70
