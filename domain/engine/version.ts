/**
 * Raise it with any change that a running workflow's history could not replay. Workflows of another
 * version are ended and started again from the ledger, and their agents are adopted.
 */
export const ENGINE_VERSION = 2;
