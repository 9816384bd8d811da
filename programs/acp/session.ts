import {
  PROTOCOL_VERSION,
  type AgentCapabilities,
  type ClientContext,
  type InitializeResponse,
  type LoadSessionResponse,
  type SessionConfigOption,
  type SetSessionConfigOptionResponse,
} from '@agentclientprotocol/sdk/unstable';
import { quoted, suggestion } from '../../domain/wording.js';
import type { BridgeRequest } from '../../adapters/providers/acp.js';
import { failureIn, AcpRefusal } from './endings.js';

type Opened = LoadSessionResponse & {
  sessionId: string;
  /** How agents listed their models before the protocol had options. */
  models?: { currentModelId?: string };
};

async function open(
  agent: ClientContext,
  { loadSession, sessionCapabilities: can }: AgentCapabilities,
  { sessionId, folders }: BridgeRequest,
): Promise<Opened> {
  const place = {
    cwd: process.cwd(),
    mcpServers: [],
    ...(can?.additionalDirectories && { additionalDirectories: folders }),
  };
  if (sessionId === undefined) return agent.request('session/new', place);
  if (!can?.resume && !loadSession)
    throw new AcpRefusal('unknown_session', 'It loads no sessions.');
  try {
    const method = can?.resume ? 'session/resume' : 'session/load';
    return { ...(await agent.request(method, { ...place, sessionId })), sessionId };
  } catch (error) {
    // Agents share no code for a session that is gone, and a fresh one is always safe.
    const failure = failureIn(error);
    throw failure?.kind === 'other' ? new AcpRefusal('unknown_session', failure.message) : error;
  }
}

function valueFor(option: SessionConfigOption, text: string) {
  const values =
    option.type === 'boolean'
      ? ['true', 'false']
      : option.options
          .flatMap((entry) => ('options' in entry ? entry.options : entry))
          .map(({ value }) => value);
  if (!values.includes(text)) {
    throw new AcpRefusal(
      'other',
      `It has no ${option.id} ${quoted(text)}. ${suggestion(text, values)}`,
    );
  }
  return option.type === 'boolean'
    ? { type: option.type, value: text === 'true' }
    : { value: text };
}

const CATEGORIES = new Map([
  ['model', 'model'],
  ['effort', 'thought_level'],
  ['mode', 'mode'],
]);

const optionFor = ({ configOptions }: Opened, name: string): SessionConfigOption | undefined =>
  configOptions?.find(({ id }) => id === name) ??
  configOptions?.find(({ category }) => category && category === CATEGORIES.get(name));

/** A setting that the agent lacks ends the run: another model than the chosen one has another price. */
async function set(agent: ClientContext, session: Opened, name: string, text: string) {
  const { sessionId } = session;
  const option = optionFor(session, name);
  if (option) {
    const change = { sessionId, configId: option.id, ...valueFor(option, text) };
    const answer: SetSessionConfigOptionResponse = await agent.request(
      'session/set_config_option',
      change,
    );
    session.configOptions = answer.configOptions;
  } else if (name === 'model' && session.models) {
    await agent.request('session/set_model', { sessionId, modelId: text });
  } else if (name === 'mode' && session.modes) {
    await agent.request('session/set_mode', { sessionId, modeId: text });
  } else {
    const known = session.configOptions?.map(({ id }) => id).join(', ') || 'none';
    const fix = 'Take it out of .liza/config.yaml.';
    throw new AcpRefusal(
      'other',
      `It offers no choice of ${quoted(name)} (it has ${known}). ${fix}`,
    );
  }
}

/** It never calls `authenticate`, which may open a browser: the person's own login must do. */
export async function openSession(
  agent: ClientContext,
  request: BridgeRequest,
): Promise<{ sessionId: string; canResume: boolean; model?: string }> {
  // Offered no files and no terminal, the agent uses its own.
  const greeting = { protocolVersion: PROTOCOL_VERSION, clientCapabilities: {} };
  const answer: InitializeResponse = await agent.request('initialize', greeting);
  const { agentCapabilities: can = {}, protocolVersion } = answer;
  if (protocolVersion !== PROTOCOL_VERSION) {
    throw new AcpRefusal(
      'other',
      `It speaks ACP ${protocolVersion}, and Liza ${PROTOCOL_VERSION}.`,
    );
  }
  const session = await open(agent, can, request);
  const { model, effort, options } = request;
  for (const [name, text] of Object.entries({ model, effort, ...options })) {
    if (text !== undefined) await set(agent, session, name, text);
  }
  const current = optionFor(session, 'model')?.currentValue ?? session.models?.currentModelId;
  return {
    sessionId: session.sessionId,
    canResume: Boolean(can.loadSession || can.sessionCapabilities?.resume),
    model: model ?? current?.toString(),
  };
}
