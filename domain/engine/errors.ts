export type ErrorCode =
  | 'usage'
  | 'validation'
  | 'not_found'
  | 'permission_denied'
  | 'project_root'
  | 'config'
  | 'pipeline_config'
  | 'state_schema'
  | 'provider'
  | 'git_operation'
  | 'filesystem'
  | 'server'
  | 'service'
  | 'internal';

/** A fault that a person can mend. The message names the cause, then the fix. */
export class LizaError extends Error {
  override readonly name = 'LizaError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

const errorOf =
  (code: ErrorCode) =>
  (message: string, options?: ErrorOptions): LizaError =>
    new LizaError(code, message, options);

export const usageError = errorOf('usage');
export const validationError = errorOf('validation');
export const notFoundError = errorOf('not_found');
export const configError = errorOf('config');
export const stateError = errorOf('state_schema');
export const providerError = errorOf('provider');
export const gitError = errorOf('git_operation');
export const fileError = errorOf('filesystem');
export const serverError = errorOf('server');

export const messageOf = (error: unknown): string =>
  error instanceof Error ? error.message : String(error);

/** Whether `error` is a system error with one of these codes, such as ENOENT. */
export const hasCode = (error: unknown, ...codes: string[]): boolean =>
  error instanceof Error && 'code' in error && codes.includes(String(error.code));

/** The type of an activity failure that trying again will not mend. */
export const FAULT = 'Fault';

/** The type of the failure that answers whatever was not signed, or was sent before. */
export const UNSIGNED = 'Unsigned';

/** The type of an update's refusal by a workflow that is about to continue as new. It is sent again. */
export const RENEWING = 'Renewing';
