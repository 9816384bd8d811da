/** What the Web UI can filter workflows by. Each is of Temporal's Keyword type. */
export const SEARCH_ATTRIBUTES = {
  project: 'LizaProject',
  rolePair: 'LizaRolePair',
  status: 'LizaStatus',
} as const;
