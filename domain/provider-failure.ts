export type FailureKind =
  | 'login'
  | 'rate_limit'
  | 'quota'
  | 'server'
  | 'network'
  | 'overflow'
  /** The CLI no longer has the conversation that it was asked to resume. */
  | 'unknown_session'
  | 'other';

export interface ProviderFailure {
  kind: FailureKind;
  message: string;
}
