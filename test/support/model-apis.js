// The two wire formats of the scripted model: how each reads a request and writes an answer.

/** What every answer reports. `input` leaves out the cached tokens. */
export const TOKENS_PER_ANSWER = { input: 100, cached: 30, output: 20 };
const { input, cached, output } = TOKENS_PER_ANSWER;

const blocksOf = (content) =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []);
const textOf = (content) =>
  blocksOf(content)
    .map((block) => block.text ?? '')
    .join('\n');

// Both CLIs pass context of their own as if the user had typed it.
const CLAUDES_OWN =
  /^\s*(<system-reminder>|\[Request interrupted|Continue from where you left off\.$)/;
const CODEXS_OWN =
  /^\s*(<(environment_context|turn_aborted|user_instructions)>|# AGENTS\.md instr)/;

const anthropic = {
  name: 'anthropic',
  shellTool: ({ tools = [] }) => tools.find((tool) => tool.name === 'Bash'),

  history: ({ messages }) =>
    messages
      .filter(({ role }) => role === 'user')
      .flatMap(({ content }) => blocksOf(content))
      .flatMap((block) => {
        if (block.type === 'tool_result') return { result: textOf(block.content) };
        return block.type === 'text' && !CLAUDES_OWN.test(block.text) ? { prompt: block.text } : [];
      }),

  events({ shell, text, inputTokens = input }, { id, body }) {
    const [block, delta] =
      shell === undefined
        ? [
            { type: 'text', text: '' },
            { type: 'text_delta', text },
          ]
        : [
            { type: 'tool_use', id: `toolu_${id}`, name: 'Bash', input: {} },
            { type: 'input_json_delta', partial_json: JSON.stringify({ command: shell }) },
          ];
    const usage = { input_tokens: inputTokens, cache_read_input_tokens: cached, output_tokens: 1 };
    const message = { id: `msg_${id}`, type: 'message', role: 'assistant', model: body.model };
    return [
      { type: 'message_start', message: { ...message, content: [], usage } },
      { type: 'content_block_start', index: 0, content_block: block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      {
        type: 'message_delta',
        delta: { stop_reason: shell === undefined ? 'end_turn' : 'tool_use' },
        usage: { output_tokens: output },
      },
      { type: 'message_stop' },
    ];
  },

  refusal({ status, ...fields }) {
    const types = { 400: 'invalid_request', 401: 'authentication', 429: 'rate_limit' };
    return {
      body: { type: 'error', error: { type: `${types[status] ?? 'api'}_error`, ...fields } },
    };
  },
};

function openaiItem({ shell, text }, { id, tool }) {
  if (shell === undefined) {
    const content = [{ type: 'output_text', text }];
    return { type: 'message', id: `msg_${id}`, role: 'assistant', content };
  }
  // Without a long wait, codex hands a slow command back to the model while it still runs.
  const wait = { yield_time_ms: 120_000 };
  const request = JSON.stringify({ cmd: shell, ...wait });
  const call = { call_id: `call_${id}`, name: tool.name, namespace: tool.namespace };
  if (tool.name === 'exec_command') return { type: 'function_call', ...call, arguments: request };
  const script = `const { output } = await tools.exec_command(${request}); text(output);`;
  return {
    type: 'custom_tool_call',
    ...call,
    input: `// @exec: ${JSON.stringify(wait)}\n${script}`,
  };
}

const openai = {
  name: 'openai',

  /** Models in codex's catalogue get `exec`, which takes JavaScript. Others get `exec_command`. */
  shellTool: (body) =>
    [body, ...body.input]
      .flatMap((holder) => holder.tools ?? [])
      .flatMap((tool) => tool.tools?.map((each) => ({ ...each, namespace: tool.name })) ?? tool)
      .find(({ name }) => name === 'exec' || name === 'exec_command'),

  history: (body) =>
    body.input.flatMap((item) => {
      if (item.type?.endsWith('_call_output')) return { result: textOf(item.output) };
      if (item.role !== 'user') return [];
      return blocksOf(item.content)
        .filter(({ text }) => text !== undefined && !CODEXS_OWN.test(text))
        .map(({ text }) => ({ prompt: text }));
    }),

  events(answer, context) {
    const id = `resp_${context.id}`;
    const usage = {
      input_tokens: input + cached,
      input_tokens_details: { cached_tokens: cached },
      output_tokens: output,
      total_tokens: input + cached + output,
    };
    return [
      { type: 'response.created', response: { id } },
      { type: 'response.output_item.done', output_index: 0, item: openaiItem(answer, context) },
      { type: 'response.completed', response: { id, usage } },
    ];
  },

  /** This API reports some errors, a full context among them, inside a stream with status 200. */
  refusal: ({ status, ...error }) =>
    status === 200
      ? { events: [{ type: 'response.failed', response: { status: 'failed', error } }] }
      : { body: { error } },
};

export const API_BY_PATH = { '/v1/messages': anthropic, '/v1/responses': openai };
