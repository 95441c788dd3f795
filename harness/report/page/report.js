// The report, as page_data.py wrote it into the page, and ways to look things up in it.

import { byId, html } from "./dom.js";

export const report = JSON.parse(byId("data").textContent);

const indexed = (items) => new Map(items.map((item) => [item.id, item]));

export const sdks = indexed(report.sdks);
export const rows = indexed(report.rows);
export const cases = indexed(report.cases);

/** What each outcome means, the worst first. */
export const OUTCOMES = new Map([
  ["error", "the SDK did not build, or it crashed or hung"],
  ["fail", "the SDK does not do what Airflow does"],
  ["known", "the SDK differs, and its known differences excuse that"],
  ["not run", "the run left out this case or this SDK, so nothing is known about it"],
  ["pass", "the SDK does what Airflow does"],
  ["unsupported", "the SDK's test program cannot be given the case"],
]);

const resultsByCase = Map.groupBy(report.results, (result) => result.case);

export const resultsOfCase = (id) => resultsByCase.get(id) ?? [];

/** Stands in for a result that the report lacks, and says why. */
function absentResult(sdk, id) {
  const { suite, sdk: owner } = cases.get(id) ?? {};
  const unsupported = (reason) => ({ sdk, case: id, outcome: "unsupported", reason });
  if (owner && owner !== sdk) return unsupported(`It is a case of ${titleOf(owner)} alone.`);
  if (sdks.get(sdk)?.without_suites.includes(suite)) return unsupported(`The SDK has no ${suite} suite.`);
  return { sdk, case: id, outcome: "not run" };
}

export const resultOf = (sdk, id) =>
  resultsOfCase(id).find((result) => result.sdk === sdk) ?? absentResult(sdk, id);

export const causeOf = (number) => report.causes[number - 1];

export const cellOf = (sdk, row) => sdks.get(sdk)?.cells.find((cell) => cell.row === row);

export const titleOf = (sdk) => sdks.get(sdk)?.title ?? sdk;

export const badge = (outcome) => html("span", { class: "badge", "data-outcome": outcome }, outcome);
