// One case, as one SDK did in it.

import { link } from "./address.js";
import { CALLS, differenceList } from "./differences.js";
import { byId, copyable, fill, html, muted, titled } from "./dom.js";
import { figureOf } from "./picture.js";
import { badge, cases, causeOf, OUTCOMES, resultOf, resultsOfCase, sdks, titleOf } from "./report.js";

const linkList = (title, items) =>
  items.length &&
  titled(
    title,
    html(
      "ul",
      { class: "links" },
      items.map((item) => html("li", {}, item)),
    ),
  );

function whatHappened(result) {
  const { reason, note, causes = [], picture, differences, changes, refusal, output } = result;
  const notRun = sdks.get(result.sdk)?.not_run;
  const causeLinks = causes.map((number) => link({ cause: number }, causeOf(number).title));
  return [
    notRun && html("p", {}, `The SDK was not run: ${notRun}`),
    reason && html("p", { class: "reason" }, reason),
    note && html("p", { class: "reason" }, `Note: ${note}`),
    linkList(causes.length > 1 ? "Causes" : "Cause", causeLinks),
    picture && figureOf(picture),
    differences && titled("Differences", differenceList(differences, ["Airflow", titleOf(result.sdk)])),
    changes && titled("Changes between two calls of the SDK", differenceList(changes, CALLS)),
    refusal && titled("The SDK's refusal", html("pre", {}, refusal)),
    output && titled("The SDK's output", html("pre", {}, output)),
  ];
}

function howToRepeat({ rerun, input, is_input_cut: isCut }) {
  const cutInput = () => titled("Case", html("pre", {}, input), muted("report.json has all of it."));
  return [
    rerun &&
      html("div", {}, copyable("Rerun", rerun.command, "command"), rerun.caveat && muted(rerun.caveat)),
    input && (isCut ? cutInput() : copyable("Case", input, "input")),
  ];
}

function related({ sdk, case: id }) {
  const { covers = [], edge } = cases.get(id) ?? {};
  const rowLinks = covers.map((row) => link({ sdk, row }, html("code", {}, row)));
  const otherSdks = resultsOfCase(id)
    .filter((other) => other.sdk !== sdk)
    .map((other) => [link({ sdk: other.sdk, case: id }, titleOf(other.sdk)), " ", badge(other.outcome)]);
  return [
    linkList(edge ? "An edge case of" : "A required case of", rowLinks),
    linkList("Other SDKs", otherSdks),
  ];
}

export function showCase({ case: id, sdk = resultsOfCase(id)[0]?.sdk }) {
  const heading = html("h1", { tabindex: -1 }, html("code", {}, id));
  if (!(sdks.has(sdk) && (cases.has(id) || resultsOfCase(id).length))) {
    fill(byId("case"), heading, html("p", {}, "This report has no such result."));
    return;
  }
  const result = resultOf(sdk, id);
  const outcome = [badge(result.outcome), ` for ${titleOf(sdk)}: ${OUTCOMES.get(result.outcome)}.`];
  const body = html(
    "div",
    { class: "card stack" },
    whatHappened(result),
    howToRepeat(result),
    related(result),
  );
  fill(byId("case"), heading, html("p", {}, outcome), body.children.length && body);
}
