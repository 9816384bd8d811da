/** What the bridge reads on its stdin. The agent's command is in its arguments. */
export interface BridgeRequest {
  prompt: string;
  mayEdit: boolean;
  /** Beside the working folder. */
  folders: string[];
  sessionId?: string;
  model?: string;
  effort?: string;
  options?: Record<string, string>;
}
