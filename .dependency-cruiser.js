// Who may import whom. It reads dist/, where imports of types are gone, since those run no code.
const within = (...folders) => `^dist/(${folders.join('|')})/`;
const OURS = '^dist/';

const only = (name, from, allowed) => ({
  name,
  severity: 'error',
  from: { path: within(from) },
  to: { path: OURS, pathNot: [within(from), ...allowed] },
});

export default {
  forbidden: [
    {
      name: 'no-folder-cycle',
      severity: 'error',
      scope: 'folder',
      from: { path: OURS },
      to: { circular: true },
    },
    { name: 'no-file-cycle', severity: 'error', from: {}, to: { circular: true } },
    only('replayed-code-stands-alone', 'domain/engine', []),
    only('rules-stand-alone', 'domain', []),
    only('adapters-know-no-workflow', 'adapters', [within('domain')]),
    only('programs-know-no-workflow', 'programs', [within('domain', 'adapters')]),
    only('activities-know-no-caller', 'activities', [within('domain', 'adapters')]),
    only('workflows-run-replayed-code', 'workflows', [within('domain/engine')]),
    only('the-worker-knows-no-cli', 'worker', [
      within('domain', 'adapters', 'activities'),
      'workflows/shared/messages',
    ]),
    only('the-cli-imports-no-activity', 'cli', [
      within('domain', 'adapters', 'worker'),
      'workflows/shared/messages',
    ]),
    only('the-api-runs-commands', 'api', []),
  ],
  options: { includeOnly: OURS, exclude: 'dist/bundles|\\.bundle\\.js$|\\.d\\.ts$' },
};
