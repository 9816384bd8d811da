/** The shape of every signal, update and activity result. A later release can sign it whole. */
export interface Envelope<Body> {
  /** The workflow that it is meant for. */
  workflow: string;
  kind: string;
  requestId: string;
  body: Body;
}
