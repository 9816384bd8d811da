import picomatch from 'picomatch';
import type { Config } from '../../domain/settings.js';

const TEST_PATH =
  /(^|\/)(tests?|specs?|__tests__|__snapshots__|testdata)\/|(^|[/._-])(tests?|spec)\.\w+$|(^|\/)test[_-][^/]*$/;

/** A test, or a file that only tests use. */
export const isTestFile = (path: string, { gates }: Config): boolean =>
  TEST_PATH.test(path) || picomatch.isMatch(path, gates.testFiles, { dot: true });
