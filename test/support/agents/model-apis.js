// The wire formats of the scripted model: how each reads a request and writes an answer.

/** What every answer reports. `input` leaves out the cached tokens. */
export const TOKENS_PER_ANSWER = { input: 100, cached: 30, output: 20 };
const { input, cached, output } = TOKENS_PER_ANSWER;

const blocksOf = (content) =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []);
const textOf = (content) =>
  blocksOf(content)
    .map((block) => block.text ?? '')
    .join('\n');

// The CLIs pass context of their own as if the user had typed it.
const CLAUDES_OWN =
  /^\s*(<system-reminder>|\[Request interrupted|Continue from where you left off\.$)/;
const CODEXS_OWN =
  /^\s*(<(environment_context|turn_aborted|user_instructions)>|# AGENTS\.md instr)/;
const OTHERS_OWN =
  /^\s*<(session_context|system-reminder|environment_details|system_reminder|session_limits_status)>/;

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

  events({ shell, text, use, inputTokens = input }, { id, body }) {
    const call = shell === undefined ? use : { name: 'Bash', input: { command: shell } };
    const [block, delta] =
      call === undefined
        ? [
            { type: 'text', text: '' },
            { type: 'text_delta', text },
          ]
        : [
            { type: 'tool_use', id: `toolu_${id}`, name: call.name, input: {} },
            { type: 'input_json_delta', partial_json: JSON.stringify(call.input) },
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
        delta: { stop_reason: call === undefined ? 'end_turn' : 'tool_use' },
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

function openaiItem({ shell, text, use }, { id, tool }) {
  if (shell === undefined && !use) {
    const content = [{ type: 'output_text', text }];
    return { type: 'message', id: `msg_${id}`, role: 'assistant', content };
  }
  // codex offers its tools for subagents beside `exec`, not within it.
  if (use?.namespace) {
    const { input: asked, ...named } = use;
    return {
      type: 'function_call',
      call_id: `call_${id}`,
      ...named,
      arguments: JSON.stringify(asked),
    };
  }
  // Without a long wait, codex hands a slow command back to the model while it still runs.
  const wait = { yield_time_ms: 120_000 };
  const request = JSON.stringify({ cmd: shell, ...wait });
  const call = { call_id: `call_${id}`, name: tool.name, namespace: tool.namespace };
  if (tool.name === 'exec_command') return { type: 'function_call', ...call, arguments: request };
  const script = use
    ? `text(await tools.${use.name}(${JSON.stringify(use.input)}));`
    : `const { output } = await tools.exec_command(${request}); text(output);`;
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

const google = {
  name: 'google',
  shellTool: ({ tools = [] }) =>
    tools
      .flatMap((tool) => tool.functionDeclarations ?? [])
      .find(({ name }) => name === 'run_shell_command'),

  history: ({ contents }) =>
    contents
      .filter(({ role }) => role === 'user')
      .flatMap(({ parts }) => parts)
      .flatMap(({ text, functionResponse }) => {
        if (functionResponse) return { result: Object.values(functionResponse.response).join('') };
        return text === undefined || OTHERS_OWN.test(text) ? [] : { prompt: text };
      }),

  events({ shell, text, use }, { tool }) {
    const call = shell === undefined ? use : { name: tool.name, input: { command: shell } };
    const part = call ? { functionCall: { name: call.name, args: call.input } } : { text };
    // This API counts thoughts apart from the rest of the output, and bills them alike.
    const thoughts = 5;
    const usageMetadata = {
      promptTokenCount: input + cached,
      cachedContentTokenCount: cached,
      candidatesTokenCount: output - thoughts,
      thoughtsTokenCount: thoughts,
      totalTokenCount: input + cached + output,
    };
    const candidate = { content: { role: 'model', parts: [part] }, finishReason: 'STOP' };
    return [{ candidates: [candidate], usageMetadata }];
  },

  /** gemini's router asks, outside a stream, which model a task needs. */
  aside: () =>
    google.events({ text: '{"complexity_reasoning":"Scripted.","complexity_score":99}' }, {})[0],

  refusal: ({ status, type, ...error }) => ({
    body: { error: { code: status, status: type, ...error } },
  }),
};

const chat = {
  name: 'chat',
  shellTool: ({ tools = [] }) =>
    tools
      .map((tool) => tool.function)
      .find((tool) => /^(bash|run_shell_command)$/i.test(tool?.name)),

  history: ({ messages }) =>
    messages.flatMap(({ role, content }) => {
      if (role === 'tool') return { result: textOf(content) };
      return (role === 'user' ? blocksOf(content) : [])
        .filter(({ text }) => text !== undefined && !OTHERS_OWN.test(text))
        .map(({ text }) => ({ prompt: text.replace(/^<current_datetime>.*\n\n/, '').trimEnd() }));
    }),

  events({ shell, text, credits }, { id, body, tool }) {
    const request = JSON.stringify({ command: shell, description: 'A scripted command' });
    const call = { index: 0, id: `call_${id}`, type: 'function' };
    const [delta, finish_reason] =
      shell === undefined
        ? [{ content: text }, 'stop']
        : [
            { tool_calls: [{ ...call, function: { name: tool.name, arguments: request } }] },
            'tool_calls',
          ];
    const usage = {
      prompt_tokens: input + cached,
      prompt_tokens_details: { cached_tokens: cached },
      completion_tokens: output,
      total_tokens: input + cached + output,
    };
    const billed = credits && {
      copilot_usage: { total_nano_aiu: credits * 1e9, token_details: [] },
    };
    const chunk = {
      id: `chatcmpl-${id}`,
      object: 'chat.completion.chunk',
      created: 1,
      model: body.model,
    };
    return [
      { ...chunk, choices: [{ index: 0, delta: { role: 'assistant', ...delta } }] },
      { ...chunk, choices: [{ index: 0, delta: {}, finish_reason }], usage, ...billed },
      '[DONE]',
    ];
  },

  aside: () => ({
    choices: [
      { index: 0, message: { role: 'assistant', content: 'Scripted.' }, finish_reason: 'stop' },
    ],
  }),

  refusal: ({ status, ...error }) => ({ status, body: { error } }),
};

const APIS = [
  [/^\/v1\/messages$/, anthropic],
  [/^\/v1\/responses$/, openai],
  [/^\/v1\/chat\/completions$/, chat],
  [/^\/v1beta\/models\/[^/]+:(streamG|g)enerateContent$/, google],
];

export const apiAt = (path) => APIS.find(([pattern]) => pattern.test(path))?.[1];
