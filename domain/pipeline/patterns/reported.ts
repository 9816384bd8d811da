import type { Pattern } from '../../engine/pipeline/control.js';
import type { Anomaly } from '../state.js';
import { type BreakerEvidence, groupBy, isNews, lastLines, oneLine } from './evidence.js';

interface Rule extends Pick<Pattern, 'name' | 'severity'> {
  types: string[];
  /** The detail that the anomalies must share. */
  detail: string;
  least: number;
  says: string;
  /** Whether any value of the detail will do. */
  isPooled?: true;
  /** So many different reporters are enough too. */
  leastAgents?: number;
  /** The cause lies outside the task that met it. */
  isShared?: true;
  response?: Pattern['response'];
}

const RULES: Rule[] = [
  {
    ...{ name: 'retry_cluster', severity: 'ARCHITECTURE_FLAW', least: 3 },
    ...{ types: ['retry_loop'], detail: 'error_pattern', says: 'retry loops on one error' },
  },
  {
    ...{ name: 'debt_accumulation', severity: 'SCOPE_FLAW', least: 3, isPooled: true },
    ...{ types: ['trade_off'], detail: 'debt_created', says: 'trade-offs that left debt' },
  },
  {
    ...{ name: 'assumption_cascade', severity: 'SPEC_FLAW', least: 2 },
    ...{ types: ['assumption_violated'], detail: 'assumption', says: 'failures of one assumption' },
  },
  {
    ...{ name: 'workaround_pattern', severity: 'ARCHITECTURE_FLAW', least: 2 },
    ...{ types: ['workaround', 'trade_off'], detail: 'root_cause', says: 'ways around one cause' },
  },
  {
    ...{ name: 'spec_gap_cluster', severity: 'SPEC_FLAW', least: 2 },
    ...{ types: ['spec_ambiguity'], detail: 'spec_ref', says: 'doubts about one part of the spec' },
  },
  {
    ...{
      name: 'external_service_outage',
      severity: 'EXTERNAL_DEPENDENCY',
      least: 2,
      isShared: true,
    },
    ...{ types: ['external_blocker'], detail: 'blocker_service', says: 'blocks by one service' },
  },
  {
    ...{ name: 'provider_audit_degradation', severity: 'OBSERVABILITY_DEGRADED', least: 3 },
    ...{
      types: ['provider_audit_degraded'],
      detail: 'provider',
      says: "gaps in a provider's logs",
    },
    ...{ leastAgents: 2, isShared: true, response: 'CHECKPOINT' },
  },
];

/** A board that was read from YAML has `false` as text. */
function detailOf({ details }: Anomaly, key: string): string | undefined {
  const value = details[key] ?? '';
  const text = typeof value === 'string' ? value.trim() : JSON.stringify(value);
  return /^(false|no|none|null|)$/i.test(text) ? undefined : text;
}

const lineOf = ({ time, task, agent, type, details }: Anomaly): string =>
  `${time} ${task} ${type}, from ${agent}: ${oneLine(JSON.stringify(details))}`;

function follow(rule: Rule, anomalies: Anomaly[]): Pattern[] {
  const { name, severity, response = 'HALT', least, leastAgents = Infinity } = rule;
  const groups = groupBy(anomalies, (anomaly) => {
    const value = rule.types.includes(anomaly.type) ? detailOf(anomaly, rule.detail) : undefined;
    return value && rule.isPooled ? '' : value;
  });
  return groups
    .filter(([, group]) => {
      const agents = new Set(group.map(({ agent }) => agent));
      return group.length >= least || agents.size >= leastAgents;
    })
    .map(([value, group]) => ({
      name,
      severity,
      // What one task alone has met is no reason to halt the others.
      response:
        !rule.isShared && new Set(group.map(({ task }) => task)).size === 1 && group[0]?.task
          ? 'WARNING'
          : response,
      summary: `Agents reported ${group.length} ${rule.says}${value && `: ${oneLine(value, 100)}`}.`,
      key: `${name}:${oneLine(value)}`,
      tasks: [...new Set(group.map(({ task }) => task))].filter(Boolean),
      evidence: lastLines(group.map(lineOf)),
    }));
}

/** The patterns in what agents have recorded as anomalies. */
export function reportedPatterns(evidence: BreakerEvidence): Pattern[] {
  const anomalies = evidence.anomalies.filter(({ time }) => isNews(time, evidence));
  return RULES.flatMap((rule) => follow(rule, anomalies));
}
