"""A report as JUnit XML: a suite for each SDK, and a test for each case."""

from collections import Counter
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from harness._support.terminal import plain
from harness._support.text import escape_control
from harness.report.differences import explanation
from harness.results.model import Outcome, Report, Result, Status, output_of

_TAGS = {Outcome.FAIL: "failure", Outcome.ERROR: "error", Outcome.UNSUPPORTED: "skipped"}


def render_junit(report: Report) -> bytes:
    root = Element("testsuites", name="sdk-conformance")
    for sdk in report.sdks:
        results = report.results_of(sdk.id)
        outcomes = Counter(result.outcome for result in results)
        suite = SubElement(
            root,
            "testsuite",
            name=plain([sdk.id]),
            tests=str(len(results)),
            failures=str(outcomes[Outcome.FAIL]),
            errors=str(outcomes[Outcome.ERROR]),
            skipped=str(outcomes[Outcome.UNSUPPORTED]),
        )
        suite.extend(map(_test, results))
    root.extend(_verdict_suite(report))
    indent(root)
    xml: bytes = tostring(root, encoding="utf-8", xml_declaration=True)
    return xml


def _verdict_suite(report: Report) -> list[Element]:
    """A failing test for a run that is no success although no case failed, so that no reader shows green."""
    if report.verdict.status is Status.CONFORMS or any(result.outcome.fails for result in report.results):
        return []
    suite = Element("testsuite", name="verdict", tests="1", failures="1", errors="0", skipped="0")
    test = SubElement(suite, "testcase", classname="sdk-conformance", name="verdict")
    failure = SubElement(test, "failure", message=plain([report.verdict.summary]))
    failure.text = plain(problem for sdk in report.sdks for problem in sdk.manifest_problems)
    return [suite]


def _test(result: Result) -> Element:
    test = Element("testcase", classname=plain([f"{result.sdk}.{result.suite}"]), name=plain([result.case]))
    text = explanation(result)
    if result.outcome in _TAGS:
        SubElement(test, _TAGS[result.outcome], message=text.partition("\n")[0]).text = text
    if said := text if result.outcome is Outcome.KNOWN else escape_control(output_of(result)):
        SubElement(test, "system-out").text = said
    return test
