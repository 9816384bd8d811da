import { z } from 'zod';
import type { Check, SetupStep } from '../../settings.js';
import { quoted } from '../../wording.js';
import { duration } from '../duration.js';
import { compact, matching, oneOrMore, refuse, section, text, unless, yesOrNo } from '../fields.js';

const insideRepository = unless(text, (path) =>
  /^(\/|~(\/|$)|[A-Za-z]:[/\\])/.test(path) || path.split(/[/\\]/).includes('..')
    ? `is ${quoted(path)}, which can lead outside the repository. Write it from the ` +
      'repository\'s root, with no ".." and no leading "/".'
    : undefined,
);

const tidy = (path: string): string =>
  path
    .split('/')
    .filter((part) => part !== '' && part !== '.')
    .join('/');

const relativePath = unless(insideRepository, (path) =>
  /\\[\w.*]/.test(path) ? `is ${quoted(path)}. Separate folders with "/".` : undefined,
).transform(tidy);

export const cwd = relativePath.transform((path) => path || undefined).optional();

/** A bare `src` would match no file in it, and the check would be skipped in silence. */
function globsOf(path: string): string[] {
  if (!path) return ['**'];
  return path.endsWith('**') || /[*?][^/]*\.[^/]*$/.test(path) ? [path] : [path, `${path}/**`];
}

/** Either would be read as one path that no file has, and so would protect or check nothing. */
const pattern = unless(relativePath, (path) => {
  if (/^[“‘„].*[”’“]$/.test(path)) return `is ${quoted(path)}, in curly quotes. Type plain ones.`;
  return /^[^{]*,\s/.test(path)
    ? `is ${quoted(path)}. Write several paths as [a, b], and a comma in a name as "?".`
    : undefined;
});

export const globs = oneOrMore(pattern).transform((all) => [...new Set(all.flatMap(globsOf))]);

export const paths = unless(oneOrMore(pattern), (all) =>
  all.length ? undefined : 'is empty, so the check would never run. Add a glob, or remove it.',
).transform((all) => [...new Set(all.flatMap(globsOf))]);

// Pasted from a web page, it looks like a space, but the shell does not split words at it.
export const run = unless(text, (command) =>
  command.includes('\u00A0') ? 'holds a no-break space. Type a plain one.' : undefined,
);

export const hookCommand = run.optional();

const setupStep = z
  .preprocess((step) => (typeof step === 'string' ? { run: step } : step), section({ run, cwd }))
  .transform((step): SetupStep => compact(step));

const check = section({
  name: matching(/^\P{Cc}{1,100}$/u, 'a one-line name of up to 100 characters'),
  run,
  cwd,
  paths: paths.optional(),
  timeout: duration.optional(),
  exclusive: yesOrNo.optional(),
  advisory: yesOrNo.optional(),
  slow: yesOrNo.optional(),
  prepares: yesOrNo.optional(),
}).transform(({ timeout, ...rest }): Check => compact({ ...rest, timeoutMs: timeout }));

const noneOrMore = <T>(item: z.ZodType<T>): z.ZodType<T[]> =>
  z.preprocess(
    (value) => (typeof value === 'string' && !value.trim() ? [] : value),
    oneOrMore(item),
  );

export const setupSteps = noneOrMore(setupStep);

export const checks = noneOrMore(check).transform((all, context) => {
  const seen = new Set<string>();
  for (const [index, { name }] of all.entries()) {
    if (seen.has(name)) {
      return refuse(context, `is ${quoted(name)}, like an earlier check's. Rename one of them.`, [
        index,
        'name',
      ]);
    }
    seen.add(name);
  }
  return all;
});
