import type { Observation } from './agent-request.js';
import {
  assertShallow,
  invalid,
  isFields,
  oneOf,
  type Fields,
} from '../engine/task/request-fields.js';
import { optionalText, requiredText } from '../engine/task/request-fields.js';

/** The types that an agent may record, each with the details that it must give. */
const ANOMALY_DETAILS: Record<string, string[]> = {
  retry_loop: ['count', 'error_pattern'],
  trade_off: ['what', 'why', 'debt_created'],
  external_blocker: ['blocker_service'],
  assumption_violated: ['assumption', 'reality'],
  system_ambiguity: ['protocol_section', 'question'],
  spec_ambiguity: [],
  scope_deviation: [],
  workaround: [],
  debt_created: [],
  spec_changed: [],
  spec_gap: [],
  hypothesis_exhaustion: [],
  review_budget_exhausted: [],
  review_exhaustion: [],
  reviewer_loop: [],
};

const MAX_DETAILS_LENGTH = 4096;
const MAX_LESSON_LENGTH = 400;

export const OBSERVATION_READERS: Record<Observation['command'], (fields: Fields) => Observation> =
  {
    'record-discovery': ({
      description,
      severity = 'medium',
      urgency = 'deferred',
      recommendation,
    }) => ({
      command: 'record-discovery',
      description: requiredText(description, '--description', 'what you found'),
      severity: oneOf(severity, '--severity', ['critical', 'high', 'medium', 'low']),
      urgency: oneOf(urgency, '--urgency', ['immediate', 'deferred']),
      recommendation: optionalText(recommendation, '--recommendation'),
    }),
    'record-anomaly': ({ type: given, details = {} }) => {
      const type = oneOf(given, 'The type', Object.keys(ANOMALY_DETAILS));
      assertShallow(details, '--details');
      if (!isFields(details) || JSON.stringify(details).length > MAX_DETAILS_LENGTH) {
        throw invalid(
          `--details is not a JSON object of up to ${MAX_DETAILS_LENGTH} characters. Make it one.`,
        );
      }
      const missing = ANOMALY_DETAILS[type]?.filter((key) => (details[key] ?? '') === '') ?? [];
      if (missing.length)
        throw invalid(`--details of a ${type} lacks ${missing.join(' and ')}. Add that.`);
      return { command: 'record-anomaly', type, details };
    },
    'record-lesson': ({ text: given, role }) => {
      const text = requiredText(given, '--text', 'the lesson');
      if (text.length > MAX_LESSON_LENGTH) {
        throw invalid(
          `--text has ${text.length} characters, and every later run pays for it. Cut it to ${MAX_LESSON_LENGTH}.`,
        );
      }
      return { command: 'record-lesson', text, role: optionalText(role, '--role') };
    },
  };
