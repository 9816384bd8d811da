import type { Impact } from '../../requests/agent-request.js';
import type { ReviewPolicy, RolePair } from '../role-pair.js';

const IMPACTS: Impact[] = ['standard', 'significant', 'architecture'];

// A model's name says more than its CLI's: most CLIs can be pointed at another maker's model.
const MODEL_VENDORS: [RegExp, string][] = [
  [/claude|opus|sonnet|haiku/, 'anthropic'],
  [/gpt|codex|(^|\/)o\d/, 'openai'],
  [/gemini|gemma/, 'google'],
  [/qwen/, 'alibaba'],
  [/deepseek/, 'deepseek'],
  [/kimi/, 'moonshot'],
  [/stral/, 'mistral'],
  [/llama/, 'meta'],
  [/grok/, 'xai'],
  [/glm/, 'zhipu'],
];

export const vendorOf = (providerVendor: string, model = ''): string =>
  MODEL_VENDORS.find(([name]) => name.test(model.toLowerCase()))?.[1] ??
  providerVendor.toLowerCase();

/** Impact only rises: no agent can talk a change down to fewer reviewers. */
export const higherImpact = (a: Impact, b: Impact = a): Impact =>
  IMPACTS.indexOf(b) > IMPACTS.indexOf(a) ? b : a;

/** Who has worked on a commit so far, by vendor. */
export interface Panel {
  doers: string[];
  approvers: string[];
}

const hasOutsider = ({ doers, approvers }: Panel): boolean =>
  approvers.some((vendor) => !doers.includes(vendor));

/** Diverse: one approver is not of the doer's vendor, and a quorum is not all of one vendor. */
const isDiverse = (panel: Panel, quorum: number): boolean =>
  hasOutsider(panel) && (quorum < 2 || new Set(panel.approvers).size > 1);

export const isQuorate = (panel: Panel, { quorum, diversity }: ReviewPolicy): boolean =>
  panel.approvers.length >= quorum && (diversity !== 'required' || isDiverse(panel, quorum));

/** The next reviewer. Undefined if diversity is required and no candidate brings it nearer. */
export function nextReviewer<Candidate extends { vendor: string }>(
  candidates: Candidate[],
  panel: Panel,
  { quorum, diversity }: ReviewPolicy,
): Candidate | undefined {
  const inTurn = candidates[panel.approvers.length % candidates.length];
  if (!diversity || isDiverse(panel, quorum)) return inTurn;
  const avoid = hasOutsider(panel) ? panel.approvers : panel.doers;
  const unlike = candidates.find(({ vendor }) => !avoid.includes(vendor));
  return diversity === 'required' ? unlike : (unlike ?? inTurn);
}

/** Whether these reviewers can meet every policy of the pair, for work by this doer. */
export const canMeetPolicy = (
  pair: RolePair,
  doer: string,
  candidates: { vendor: string }[],
): boolean =>
  Object.values(pair.policy).every((policy) => {
    const panel: Panel = { doers: [doer], approvers: [] };
    while (!isQuorate(panel, policy)) {
      const reviewer = nextReviewer(candidates, panel, policy);
      if (!reviewer) return false;
      panel.approvers.push(reviewer.vendor);
    }
    return true;
  });
