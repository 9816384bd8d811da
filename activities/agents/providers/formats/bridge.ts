import { z } from 'zod';
import type { AgentEvent } from '../provider.js';
import { jsonLineParser } from './json-lines.js';

/** Liza's own bridge to an ACP agent prints events as they are. */
export const parseBridge = jsonLineParser(z.looseObject({ type: z.string() }), (line) => [
  line as AgentEvent,
]);
