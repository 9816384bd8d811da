/** Shell functions with which a scripted agent prints what claude would. */
export const CLAUDE_WORDS = `
PROVIDER=$1
answer() { echo '{"type":"assistant","message":{"model":"scripted","content":[],"usage":{"output_tokens":'$1'}}}'; }
costs() { echo '{"type":"result","is_error":false,"usage":{"output_tokens":1},"total_cost_usd":'$1'}'; }
limited() { echo '{"type":"assistant","error":"rate_limit","api_error_params":{"rate_limit_info":{"resetsAt":'$1'}},"message":{}}'
  echo '{"type":"result","subtype":"success","is_error":true,"terminal_reason":"api_error"}'; exit 1; }
fails() { echo '{"type":"assistant","error":"'$1'","message":{"content":[{"type":"text","text":"'"$2"'"}]}}'; exit 1; }
`;

/** Config in which each of these providers is the scenario's script, read as claude. A token costs a cent. */
export const asClaude = ({ folder }, ...names) => ({
  providers: Object.fromEntries(
    names.map((name) => [name, { command: ['sh', `${folder}/agent.sh`, name], format: 'claude' }]),
  ),
  prices: { scripted: { input: 0, output: 10_000 } },
});
