import assert from 'node:assert/strict';
import { LizaError } from '#src/domain/engine/errors.js';

/** The message of the LizaError with this code that `action` must throw. */
export function refusalOf(action, code) {
  try {
    action();
  } catch (error) {
    if (!(error instanceof LizaError)) throw error;
    assert.equal(error.code, code);
    return error.message;
  }
  assert.fail('The input was accepted.');
}
