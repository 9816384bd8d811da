import { checksGate } from './checks.js';
import type { Gate } from './gate.js';
import { junkGate } from './junk.js';
import { protectedGate } from './protected.js';
import { scopeGate } from './scope.js';
import { secretsGate } from './secrets.js';

/** In the order in which they run. */
export const GATES: Gate[] = [junkGate, secretsGate, scopeGate, protectedGate, checksGate];
