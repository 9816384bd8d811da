// What the shell commands of a script or a make target show about its fitness as a check.

const anyOf = (...patterns: RegExp[]): RegExp =>
  new RegExp(patterns.map(({ source }) => source).join('|'), 'm');

const SHIPS = anyOf(
  /(?<![-\w/.])(deploy|publish|release|upload|migrate|install-hooks)\b(?![/.])/,
  /\b(gh-pages|semantic-release|vercel|netlify|firebase|wrangler|surge|aws|gcloud|kubectl|terraform)(\s|$)/,
  /\b(docker|podman|sudo|ssh|scp|rsync)\b|\b(git|db) +(push|commit|tag|add)\b/,
);
const REWRITES = anyOf(
  /\s--(fix|write|apply|in-place)\b(?!-dry-run|=false)|\b(sed|clang-format)\b[^\n;&|]* -i\b/,
  /\b(prettier|gofmt|gofumpt|goimports|shfmt)\b[^\n;&|]* -w\b/,
  /\b(black|isort|(ruff|dotnet) format|(go|cargo|deno|dprint) fmt|mod tidy)\b(?![^\n;&|]*--(check|diff))/,
);
const STAYS = anyOf(
  /\s--(watch\w*|serve)\b(?![= ]false)|\b(tsc|rollup|webpack|vite|babel|sass|tailwindcss)\b[^\n;&|]* -c?w\b/,
  /(?<![-\w/.=])(watch|nodemon|chokidar|onchange|serve|http-server|live-server)(\s|$)/,
);

/** Whether it deploys, rewrites the project's files or never ends. */
export const isUnsafe = (commands: string): boolean =>
  [SHIPS, REWRITES, STAYS].some((pattern) => pattern.test(commands));

const DOES_NOTHING = /^(|true|:|exit( \d+)?|(echo|printf)\b.*|#.*)$/;
const HIDES_FAILURE = /(\|\||;)\s*(true|:|exit 0)\s*$/;

/** Whether its exit status depends on the code. That of `npm init`'s placeholder does not. */
export function canFail(line: string): boolean {
  const bare = line.replace(/"[^"$`]*"|'[^']*'/g, 'text');
  const commands = bare.split(/[;&|\n]+/).map((command) => command.trim());
  return !HIDES_FAILURE.test(bare) && !commands.every((command) => DOES_NOTHING.test(command));
}
