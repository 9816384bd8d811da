import { packagePath } from '../system/places.js';
import { parseBridge } from './formats/bridge.js';
import { agentVariables, type Launch, type LaunchRequest, type Provider } from './provider.js';

/** What all agents that speak the Agent Client Protocol have in common. */
export const SPEAKS_ACP = {
  // One that cannot load a session names none, and so starts afresh each time.
  resumes: true,
  showsTools: true,
  reportsUsage: 'at-the-end',
  parse: parseBridge,
} satisfies Partial<Provider>;

export function acpLaunch(
  command: string[],
  request: LaunchRequest,
  env: Record<string, string> = {},
): Launch {
  const { prompt, sessionId, model, effort, options } = request;
  const turn: BridgeRequest = {
    ...{ prompt, sessionId, model, effort, options },
    mayEdit: request.roleType === 'doer',
    folders: [request.mailbox, ...request.writablePaths],
  };
  return {
    command: [process.execPath, packagePath('dist', 'bundles', 'acp.cjs'), ...command],
    stdin: JSON.stringify(turn),
    env: { ...agentVariables(request), PWD: request.cwd, ...env },
  };
}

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
