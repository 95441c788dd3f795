"""The HTML report, in Chromium."""

import shutil
from itertools import combinations

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect, sync_playwright

from harness.compare.difference import Difference
from harness.report.html import render_html
from harness.results.known import KnownDifference, mark_known
from harness.results.model import Cause, FailureArtifacts, Owner, SdkInfo, Suite
from harness.results.verdict import with_verdict
from tests.matrix.builders import case, dag, report, result, saved, write_yaml
from tests.report.graphs import nested

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
MARKUP = "</script><!--<script>\"'><img src=x onerror=alert(1)>"
WIDE, NARROW = 1280, 390
RERUN = "sdk-conformance run --sdk rust -k broken -k fine"
#: The address of each view of the sample report.
VIEWS = [
    "view=verdict",
    "view=matrix",
    "view=results",
    "sdk=rust&row=task-group",
    "sdk=rust&case=broken",
    "sdk=rust&case=excused",
]

#: The texts that are seen with a contrast below 4.5:1, by WCAG's formula; and how many were measured.
LOW_CONTRAST = """() => {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const luminance = (layers) => {
    for (const colour of layers) {
      canvas.fillStyle = colour;
      canvas.fillRect(0, 0, 1, 1);
    }
    const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data]
      .map((v) => v / 255).map((v) => (v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const behind = (e) => (e ? [...behind(e.parentElement), getComputedStyle(e).backgroundColor] : []);
  const hasText = (e) => [...e.childNodes].some((node) => node.nodeType === 3 && node.data.trim());
  const seen = [...document.querySelectorAll("body *:not(title)")]
    .filter((e) => e.checkVisibility() && hasText(e));
  const isLow = (e) => {
    const isDrawn = e instanceof SVGElement;
    const ground = isDrawn ? [...behind(e), getComputedStyle(e.previousSibling).fill] : behind(e);
    const ink = getComputedStyle(e)[isDrawn ? "fill" : "color"];
    const ratio = luminance(ground) / luminance([...ground, ink]);
    return Math.max(ratio, 1 / ratio) < 4.5;
  };
  return [seen.filter(isLow).map((e) => e.textContent), seen.length];
}"""
#: Whether a tap near each corner of an element would reach it.
IS_UNCOVERED = """(element) => {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  const corners = [left + 3, right - 3].flatMap((x) => [[x, top + 3], [x, bottom - 3]]);
  return corners.every(([x, y]) => element.contains(document.elementFromPoint(x, y)));
}"""

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
at_both_widths = pytest.mark.parametrize("width", [WIDE, NARROW])


@pytest.fixture(scope="module")
def context():
    """One browser for all the tests."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        yield browser.new_context(has_touch=True, permissions=["clipboard-read", "clipboard-write"])


@pytest.fixture
def visit(context, tmp_path):
    """Open a report's page. It must fetch nothing, and raise nothing."""
    page, path, events = context.new_page(), tmp_path / "report.html", []
    page.on("request", lambda request: events.append(request.url))
    page.on("pageerror", lambda error: events.append(str(error)))

    def visit(report, address="", width=WIDE):
        path.write_text(render_html(report), "utf-8")
        page.set_viewport_size({"width": width, "height": 700})
        page.goto(f"{path.as_uri()}#{address}")
        return page

    yield visit
    page.close()
    assert {event.partition("#")[0] for event in events} == {path.as_uri()}


def failure(name, *differences, sides=(), sdk="rust", **fields):
    artifacts = FailureArtifacts(f"dag_id: {name}", *sides)
    return result(name, "fail", sdk, differences=differences, artifacts=artifacts, **fields)


def sample(**fields):
    """Rust has one cause, which no grouping would find. Zig crashes, and Go did not run."""
    retries = Difference("task.retries", 2**53, 2**53 + 1, "end", "It retries more.")
    zone = Difference("dag.timezone", 32400, -12600)
    other_graph = nested(into="etl.check.rows", label="stop", upstream_task_ids=["begin"])
    excused = failure("excused", Difference("dag.tags", ["a"], []), sides=(nested(), nested()))
    entry = KnownDifference(["excused"], "dag.tags", "Tags come later.", value=[], link="https://a.example/1")
    results = [
        result("fine", "pass"),
        failure("broken", retries, sides=(nested(), other_graph)),
        failure("zoned", zone, sides=(nested(), nested())),
        *mark_known([excused], [entry]),
        result("broken", "error", "zig", reason="it crashed"),
        result("fine", "unsupported", "zig", reason="It lacks loops"),
    ]
    cases = [case(name, "task-group") for name in ("fine", "broken", "left_out")]
    made = with_verdict(report([*cases, case("zoned", "dag-args"), case("excused")], results, **fields))
    cause = Cause("rust", Owner.SDK, "It miscounts", ("broken", "zoned"), "Tasks run late.", retries)
    return replace(
        made,
        sdks=(*made.sdks, SdkInfo("go", "Golang", not_run="needs a checkout")),
        causes=(replace(cause, consequences=("The zone is wrong",), rerun=RERUN),),
    )


def cell(page, row, sdk="rust"):
    return page.locator(f"#grid a[href='#sdk={sdk}&row={row}']")


def listed(page):
    return page.locator(".result code")


def copied(page, title):
    button = page.locator(".titled:visible", has=page.get_by_role("heading", name=title)).locator("button")
    button.press("Enter")
    expect(button).to_have_text("Copied")
    return page.evaluate("navigator.clipboard.readText()")


@at_both_widths
def test_it_opens_on_the_verdict_and_the_stored_causes(visit, width):
    page = visit(sample(), width=width)
    expect(page.locator("h1:visible")).to_have_text("Differs: 3 of 5 results failed, from 1 cause")
    expect(page.locator(".cause h2")).to_have_text(["It miscounts"])
    expect(page.locator(".cause h2")).to_be_in_viewport()
    expect(page.locator(".cause mark")).to_have_text(["9007199254740992", "9007199254740993"])
    for text in ("Tasks run late.", "The zone is wrong", "Golang was not run: needs a checkout"):
        expect(page.locator("#verdict")).to_contain_text(text)
    assert copied(page, "Rerun") == RERUN
    page.get_by_role("link", name="2 cases").tap()
    expect(listed(page)).to_have_text(["broken", "zoned"])


def test_a_wrong_manifest_is_shown_though_no_case_fails(visit):
    sdk = SdkInfo("rust", "Rust", manifest_problems=("line 3 is wrong",), notes=("loops are off",))
    page = visit(with_verdict(report([case("a")], [result("a", "pass")], sdks=(sdk,))))
    expect(page.locator("#verdict .badge")).to_have_text("differs")
    expect(page.locator("#verdict .remarks li")).to_contain_text(["line 3 is wrong", "loops are off"])


def test_failures_show_for_an_sdk_without_claims(visit):
    page = visit(sample(claims={}))
    expect(page.locator(".sdks .badge").first).to_have_text("differs")
    page.get_by_role("link", name="Matrix").click()
    expect(cell(page, "task-group")).to_contain_text("1 failing")
    colour = "cell => getComputedStyle(cell).color"
    assert cell(page, "task-group").evaluate(colour) != cell(page, "task-loops").evaluate(colour)


@at_both_widths
def test_a_tap_leads_from_a_cell_to_a_case_and_back_returns(visit, width):
    page = visit(sample(), "view=matrix", width)
    cell(page, "task-group").tap()
    expect(listed(page)).to_have_text(["broken", "left_out", "fine"])
    expect(listed(page).first).to_be_in_viewport()
    expect(page.locator(".result .badge")).to_have_text(["fail", "not run", "pass"])
    expect(page.locator("#chosen")).to_contain_text("contradicted: claimed, but a case fails")
    expect(page.locator("#outcomes")).to_contain_text("the run left out this case")
    listed(page).first.tap()
    expect(page.locator("h1:visible")).to_have_text("broken")
    page.go_back()
    expect(page.locator(".result a").first).to_be_focused()
    page.go_back()
    expect(cell(page, "task-group")).to_be_focused()
    expect(cell(page, "task-group")).to_be_in_viewport()


def test_a_cell_lists_what_it_rests_on(visit):
    failed = failure("both", Difference("dag.tags", ["a"], []))
    plain = failure("plain", Difference("dag.tags", ["a"], []))
    cases = [case("both", "dag-args", "task-args"), case("plain", "dag-args")]
    page = visit(with_verdict(report(cases, [failed, plain])), "sdk=rust&row=task-args")
    expect(page.locator(".result .badge")).to_have_text(["pass"])
    expect(page.locator(".result")).to_contain_text("counts against another row")


def test_a_case_has_an_address_and_can_be_copied(visit):
    page = visit(sample(), "sdk=rust&case=broken")
    assert (copied(page, "Case"), copied(page, "Rerun")) == ("dag_id: broken", RERUN)
    expect(page.locator("#case")).not_to_contain_text("may pass")
    page = visit(sample(), "sdk=rust&case=zoned")
    expect(page.locator("#case dd")).to_have_text(["32400 (+09:00)", "-12600 (-03:30)"])
    expect(page.locator("#case")).to_contain_text("may pass")
    assert copied(page, "Rerun") == "sdk-conformance run --sdk rust -k zoned"
    expect(page.locator("#case figure")).to_have_count(0)
    page = visit(sample(), "sdk=rust&case=gone")
    expect(page.locator("#case")).to_contain_text("no such result")


def test_a_known_difference_shows_its_case(visit):
    page = visit(sample(), "sdk=rust&case=excused")
    expect(page.locator("#case .difference")).to_contain_text("Known: Tags come later.")
    expect(page.locator("#case .difference a")).to_have_attribute("href", "https://a.example/1")
    assert copied(page, "Case") == "dag_id: excused"


def test_changes_between_calls_are_not_shown_as_airflows(visit):
    unstable = failure("a", reason="it varies", changes=(Difference("dag.description", "x", "y"),))
    page = visit(with_verdict(report([case("a")], [unstable])), "sdk=rust&case=a")
    for view in ("#case", "#causes"):
        expect(page.locator(f"{view} dt")).to_have_text(["One call", "Another call"])


def test_a_picture_has_groups_around_their_tasks_and_marks_each_edge(visit):
    page = visit(sample(), "sdk=rust&case=broken")
    assert set(page.locator("#case .edge:not([data-mark=same]) title").all_text_contents()) == {
        "begin → etl.read: only in Airflow",
        "begin → etl.check.rows: only in the SDK",
        "begin → etl.upstream_join_id: only in the SDK",
        "begin → aside: in both, but with another label or group",
    }
    expect(page.locator("#case .label")).to_have_text(["go ≠ stop"])
    nodes, groups = (
        {each.locator("title").text_content(): each.locator("rect").bounding_box() for each in found.all()}
        for found in (page.locator("#case .node"), page.locator("#case .group"))
    )
    assert groups.keys() == {"etl", "etl.check"}
    assert not any(overlap(*pair) for pair in combinations(nodes.values(), 2))
    for group, box in groups.items():
        inside = {name for name in nodes if overlap(nodes[name], box)}
        assert inside == {name for name in nodes if name.startswith(f"{group}.")}


def overlap(one, other):
    return all(
        one[start] < other[start] + other[size] and other[start] < one[start] + one[size]
        for start, size in (("x", "width"), ("y", "height"))
    )


def test_a_cycle_is_drawn(visit):
    sides = dag({"a": ["b"], "b": []}), dag({"a": ["a", "b"], "b": ["a"]})
    page = visit(report([case("a")], [failure("a", sides=sides)]), "sdk=rust&case=a")
    expect(page.locator(".edge[data-mark=extra]")).to_have_count(2)
    assert "NaN" not in page.locator("svg").evaluate("svg => svg.outerHTML")


@at_both_widths
def test_the_matrix_is_one_tab_stop_and_hides_no_focused_cell(visit, width):
    many = report([case("a")], [result("a", "pass", f"sdk{number}") for number in range(14)])
    page = visit(many, "view=matrix", width)
    page.get_by_role("link", name="Results").focus()
    page.keyboard.press("Tab")
    focused, visited = page.locator("#grid a:focus"), set()
    for key in ["End", *["PageDown"] * 4, *["ArrowLeft"] * 12, *["ArrowUp"] * 25, "ArrowRight", "ArrowDown"]:
        page.keyboard.press(key)
        assert focused.evaluate(IS_UNCOVERED), key
        visited.add(focused.get_attribute("href"))
    assert len(visited) > 40
    page.keyboard.press("End")
    assert page.locator("#grid").evaluate("grid => grid.scrollTop > 0 && grid.scrollLeft > 0")
    assert page.locator("#grid thead th").last.evaluate(IS_UNCOVERED)
    assert page.locator("#grid tr:has(:focus) th").evaluate(IS_UNCOVERED)
    address = focused.get_attribute("href")
    page.keyboard.press("Shift+Tab")
    expect(page.get_by_role("link", name="Results")).to_be_focused()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("h1:focus")).to_have_text("Results")
    assert page.url.endswith(address)


def test_each_mark_is_explained_beside_the_matrix(visit):
    page = visit(sample(), "view=matrix")
    used = {text.split()[0] for text in page.locator("#grid .cell").all_text_contents()}
    assert {"✗", "…"} <= used
    assert used | {"†"} <= set(page.locator("#matrix dt:visible").all_text_contents())


def test_another_catalogue_gives_other_rows(cli, tmp_path):
    rows = {"gate": "teleport", "groups": [{"title": "Travel", "rows": {"teleport": {"tier": "MAY"}}}]}
    path = saved(tmp_path / "report.json", report([case("a", "teleport")], [result("a", "pass")]))
    assert cli("report", "html", path, "--catalogue", write_yaml(tmp_path / "rows.yaml", rows)).status == 0
    assert "row=teleport" in path.with_suffix(".html").read_text("utf-8")


def test_the_filter_finds_rows_and_sdks_and_shows_what_is_active(visit):
    page = visit(sample(), "view=results")
    page.fill("[name=text]", "DAG-args")
    expect(listed(page)).to_have_text(["zoned"])
    page.fill("[name=text]", "zig task-group")
    expect(listed(page)).to_have_text(["broken", "fine"])
    page.select_option("[name=outcome]", "error")
    expect(page.locator(".chip")).to_contain_text(["Text: zig task-group", "Outcome: error"])
    page.locator(".chip").first.click()
    expect(page.locator("[name=text]")).to_have_value("")
    expect(listed(page)).to_have_text(["broken"])
    for _ in range(3):  # All the typing is one step.
        page.go_back()
    expect(page.locator("#found")).to_have_text("6 results")


def test_a_case_that_an_sdk_could_not_be_given_is_not_listed_as_not_run(visit):
    cases = [case("a"), case("left_out"), replace(case("own"), sdk="zig")]
    cases.append(replace(case("scenario"), suite=Suite.RUNTIME))
    sdk = SdkInfo("rust", "Rust", without_suites=(Suite.RUNTIME,))
    page = visit(report(cases, [result("a", "pass")], sdks=(sdk,)), "outcome=not+run")
    expect(listed(page)).to_have_text(["left_out"])


def test_a_long_list_keeps_its_place_for_back_and_a_new_filter_starts_at_the_top(visit):
    results = [result(f"case_{number}", "pass") for number in range(300)]
    page = visit(report([case(each.case) for each in results], results), "view=results")
    expect(listed(page)).to_have_count(200)
    page.get_by_role("button", name="Show more").click()
    listed(page).last.click()
    expect(page.locator("h1:visible")).to_have_text("case_299")
    page.go_back()
    expect(listed(page).nth(299)).to_be_in_viewport()
    page.select_option("[name=outcome]", "pass")
    expect(listed(page).first).to_be_in_viewport()


@pytest.mark.parametrize(("scheme", "width"), [("light", WIDE), ("dark", NARROW)])
def test_every_view_has_enough_contrast_and_fits_the_window(visit, scheme, width):
    for address in VIEWS:
        page = visit(sample(), address, width)
        page.emulate_media(color_scheme=scheme)
        page.reload()  # A new address alone shows its view a moment later.
        too_faint, measured = page.evaluate(LOW_CONTRAST)
        assert (too_faint, measured > 10) == ([], True), address
        assert page.evaluate("document.documentElement.scrollWidth") <= width, address


def test_whatever_users_and_sdks_wrote_stays_text(visit):
    difference = Difference(MARKUP, MARKUP, 1, MARKUP, MARKUP, known=MARKUP, link="javascript:alert(1)")
    failed = failure(
        MARKUP,
        difference,
        sides=(dag({MARKUP: []}), dag({})),
        sdk=MARKUP,
        reason=MARKUP,
        output=f"{MARKUP}\N{RIGHT-TO-LEFT OVERRIDE}",
    )
    claims = {"dag-args": True, MARKUP: True}
    page = visit(with_verdict(report([case(MARKUP, "dag-args", MARKUP)], [failed], claims)), "view=matrix")
    page.click("#grid a[href$='row=dag-args']")
    listed(page).click()
    expect(page.locator("#case pre").first).to_have_text(f"{MARKUP}\\u202e")
    expect(page.locator("#case .node title")).to_have_text(f"{MARKUP}: only in Airflow")
    assert (page.locator("img, a:not([href^='#'])").count(), page.locator("script").count()) == (0, 2)
