import { LizaError } from '../../engine/errors.js';
import type { ReviewPolicy, Role, RolePair } from '../../engine/role-pair.js';
import { compact } from '../fields.js';
import { pairProblems, type Problem } from './pairs.js';
import { routeProblems } from './routes.js';
import { PipelineFile, type Pipeline } from './schema.js';
import { defaultPairOf, routesFrom } from './graph.js';
import { quoted, suggestion } from '../../wording.js';
import { pathName, YamlDocument } from '../../yaml/document.js';

export type { Pipeline };

export interface PipelineSource {
  pipeline: Pipeline;
  /** The problem as `file:line: cause. fix`. */
  locate: (problem: Problem) => string;
}

export const parsePipeline = (text: string, file: string): Pipeline =>
  loadPipeline(text, file).pipeline;

export function loadPipeline(text: string, file: string): PipelineSource {
  const document = new YamlDocument(text, file, 'pipeline_config');
  if (document.value === null) {
    throw document.fault([], 'the file is empty. Remove it to use the built-in pipeline.');
  }
  const { pipeline } = document.read(PipelineFile);
  const faultOf = ({ path: below, message }: Problem): LizaError => {
    const path = ['pipeline', ...below];
    return document.fault(path, `${pathName(path)} ${message}`);
  };
  for (const problemsOf of [pairProblems, routeProblems]) {
    const [problem] = problemsOf(pipeline);
    if (problem) throw faultOf(problem);
  }
  return { pipeline, locate: (problem) => faultOf(problem).message };
}

export function rolePairOf(pipeline: Pipeline, name = defaultPairOf(pipeline)): RolePair {
  const pairs = pipeline['role-pairs'];
  const pair = Object.hasOwn(pairs, name) ? pairs[name] : undefined;
  if (!pair) {
    throw new LizaError(
      'pipeline_config',
      `The pipeline has no role pair ${quoted(name)}. ${suggestion(name, Object.keys(pairs))}`,
    );
  }
  const { initial, executing, submitted, reviewing, approved, rejected } = pair.states;
  const routes = routesFrom(pipeline, name);
  const isRoot = pair['decomposition-root'];
  const usualRef = pair.doer === 'architect' ? 'arch_ref' : 'plan_ref';
  return compact({
    name,
    doer: roleOf(pipeline, pair.doer),
    reviewer: roleOf(pipeline, pair.reviewer),
    states: {
      ...{ initial, executing, submitted, reviewing, approved, rejected },
      'partially-approved': pair.states['partially-approved'] ?? submitted,
      'reviewing-2': pair.states['reviewing-2'] ?? reviewing,
    },
    policy: policiesOf(pair['review-policy']),
    routes: routes.length ? routes : undefined,
    cleanState: pair.states.clean,
    outputRef: isRoot ? (pair['decomposition-output-ref'] ?? usualRef) : undefined,
  });
}

/** An orchestration has one role, and none of a pair's later states. */
export function orchestrationPairOf(pipeline: Pipeline, name: string): RolePair {
  const role = roleOf(pipeline, name);
  const [policy, state] = [{ quorum: 1 }, 'JUDGING'];
  return {
    ...{ name, doer: role, reviewer: role },
    states: {
      ...{ initial: 'DUE', executing: state, submitted: state, reviewing: state },
      ...{ approved: state, rejected: state, 'partially-approved': state, 'reviewing-2': state },
    },
    policy: { standard: policy, significant: policy, architecture: policy },
  };
}

/** A level takes what it does not set from the one below. */
function policiesOf(written: Pipeline['role-pairs'][string]['review-policy']): RolePair['policy'] {
  const over = (lower: ReviewPolicy, level: (typeof written)['significant-change']): ReviewPolicy =>
    compact({
      quorum: level.quorum ?? lower.quorum,
      diversity: level['provider-diversity'] ?? lower.diversity,
    });
  const standard = over({ quorum: 1 }, written);
  const significant = over(standard, written['significant-change']);
  return { standard, significant, architecture: over(significant, written['architecture-impact']) };
}

function roleOf({ roles }: Pipeline, name: string): Role {
  const role = roles[name];
  return compact({
    name,
    displayName: role?.['display-name']?.trim() || name,
    description: role?.description?.trim() || undefined,
    executionMs: role?.timeouts.execution,
    maxInstances: role?.['max-instances'] || undefined,
    operations: role?.['allowed-operations'],
  });
}
