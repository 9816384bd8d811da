import { textEvents } from './formats/json-lines.js';
import type { Provider } from './provider.js';

/** What all CLIs that print only prose have in common. */
export const PRINTS_TEXT = {
  resumes: false,
  showsTools: false,
  reportsUsage: 'never',
  parse: textEvents,
} satisfies Partial<Provider>;
