const anyOf = (...patterns: RegExp[]): RegExp =>
  new RegExp(patterns.map(({ source }) => source).join('|'));

const TEST_FOLDER = /(^|\/)(tests?|spec|e2e|__(tests|snapshots|mocks|fixtures)__|testdata)\//;
const TEST_NAME = anyOf(
  /[._-](test|spec|cy)(-d)?\.[cm]?[jt]sx?$/,
  /(^|\/)(tests?|test[_-][^/]*)\.([cm]?[jt]s|py|rs|rb|sh)$/,
  /_(tests?|spec)\.(py|go|rs|rb|exs|sh|c|cc|cpp|dart)$/,
  /[a-z]Tests?\.(java|kt|cs|php|swift|scala)$/,
  /(^|\/)conftest\.py$|\.(snap|snapshot|ambr|golden|bats)$/,
);

/** By the customs of test runners, whatever a project's config adds. */
export const isNamedAsTest = (path: string): boolean =>
  TEST_FOLDER.test(path) || TEST_NAME.test(path);
