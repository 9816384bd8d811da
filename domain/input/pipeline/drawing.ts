import { analysisPairsOf, type Edge, edgesOf, entryPointsOf } from './graph.js';
import type { Pipeline } from './schema.js';

/** Each pair once, under the first sub-pipeline that has it. Those in none come last, under ''. */
function groupsOf(pipeline: Pipeline): [string, string[]][] {
  const left = new Set(Object.keys(pipeline['role-pairs']));
  const groups = Object.entries(pipeline['sub-pipelines']).map(
    ([sub, { steps }]): [string, string[]] => [sub, steps.filter((pair) => left.delete(pair))],
  );
  groups.push(['', [...left]]);
  return groups.filter(([, pairs]) => pairs.length);
}

function agentSetupOf(pipeline: Pipeline, name: string): string {
  const pair = pipeline['role-pairs'][name];
  const quorum = pair?.['review-policy'].quorum ?? 1;
  return `${pair?.doer} / ${pair?.reviewer}${quorum > 1 ? `, ${quorum} approvals` : ''}`;
}

const termsOf = ({ trigger, cardinality, from, when, join, onAbandoned }: Edge): string =>
  [
    trigger,
    cardinality,
    from === 'clean' && 'if clean',
    when && `when ${when}`,
    join !== 'all' && `at least ${join}`,
    onAbandoned !== 'skip' && `${onAbandoned} if one is abandoned`,
  ]
    .filter(Boolean)
    .join(', ');

/** What sets a pair to work, other than a transition. */
function startsOf(pipeline: Pipeline): [string, string][] {
  const { slices, wholes } = analysisPairsOf(pipeline);
  return [
    ...entryPointsOf(pipeline),
    ...slices.map((pair): [string, string] => ["when a plan's coding has settled", pair]),
    ...wholes.map((pair): [string, string] => ['when all coding has settled', pair]),
  ];
}

export function drawText(pipeline: Pipeline): string {
  const edges = edgesOf(pipeline);
  const linesOf = (pair: string): string[] => [
    `${pair}: ${agentSetupOf(pipeline, pair)}`,
    ...edges
      .filter(({ source }) => source === pair)
      .map((edge) => `  -> ${edge.to}, by ${edge.name} (${termsOf(edge)})`),
  ];
  const { roles } = pipeline;
  const blocks: [string, string[]][] = [
    ['Starts', startsOf(pipeline).map(([start, pair]) => `${start} -> ${pair}`)],
    ...groupsOf(pipeline).map(([sub, pairs]): [string, string[]] => [
      sub || 'Pairs',
      pairs.flatMap(linesOf),
    ]),
    ['Roles in no pair', Object.keys(roles).filter((name) => roles[name]?.type === 'orchestrator')],
  ];
  return blocks
    .filter(([, lines]) => lines.length)
    .map(([title, lines]) => [title, ...lines].join('\n  '))
    .join('\n\n');
}

/** Nodes are numbered, because a name such as `end` means something to Mermaid. */
export function drawMermaid(pipeline: Pipeline): string {
  const pairs = Object.keys(pipeline['role-pairs']);
  const id = (pair: string): string => `p${pairs.indexOf(pair)}`;
  const node = (pair: string): string =>
    `${id(pair)}["${pair}<br>${agentSetupOf(pipeline, pair)}"]`;
  return [
    'flowchart TD',
    ...groupsOf(pipeline).flatMap(([sub, members], at) =>
      sub
        ? [`subgraph g${at}["${sub}"]`, ...members.map((pair) => `  ${node(pair)}`), 'end']
        : members.map(node),
    ),
    ...startsOf(pipeline).map(([start, pair], at) => `s${at}(["${start}"]) --> ${id(pair)}`),
    ...edgesOf(pipeline).map((edge) => {
      const arrow = edge.trigger === 'auto' ? '-->' : '-.->';
      return `${id(edge.source)} ${arrow}|"${edge.name}<br>${termsOf(edge)}"| ${id(edge.to)}`;
    }),
  ].join('\n  ');
}
