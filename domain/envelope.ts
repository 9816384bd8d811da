/** The shape of every signal and update. It is signed whole. */
export interface Envelope<Body> {
  /** The workflow that it is meant for. */
  workflow: string;
  kind: string;
  requestId: string;
  body: Body;
}

/** What a workflow gets in place of an activity's outcome that was not signed. */
export interface Redo {
  /** The activity's id. Under the same id, a second attempt joins a first that is still at work. */
  redo: string;
}
