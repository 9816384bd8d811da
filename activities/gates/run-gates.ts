import { storeText } from '../../adapters/store/texts.js';
import { covers } from '../../domain/engine/project/scope.js';
import { listSome, shellWord } from '../../domain/engine/text.js';
import type {
  Concern,
  Declaration,
  Finding,
  GateName,
  GateResult,
  ReviewItem,
} from '../../domain/review/gates.js';
import type { Receipt } from '../../domain/review/receipt.js';
import type { Gate } from './gate.js';
import { GATES } from './index.js';
import { Stopped, type Submission } from './submission.js';

interface Ruling extends Finding {
  gate: GateName;
  /** The doer's reason, if it declared this. */
  reason?: string;
}

const MOST_REPORTED = 30;

const isOpen = ({ needs, reason }: Ruling): boolean => needs === 'person' || reason !== undefined;

/** `liza declare` covers all that can be let through. The checkpoint has a flag for two kinds of it. */
function reasonFor(
  { needs, subject, coveredBy = [] }: Finding,
  declared: Declaration[],
): string | undefined {
  const isCovered = (one: Declaration): boolean => {
    if (needs === 'waiver')
      return one.kind === needs || (one.kind === 'declaration' && one.subject === 'tdd');
    const isOfKind = one.kind === needs || (one.kind === 'declaration' && needs === 'extension');
    return isOfKind && [subject, ...coveredBy].some((each) => covers(one.subject, each));
  };
  return declared.findLast(isCovered)?.reason;
}

function remedy({ gate, needs, subject }: Ruling, task: string, rewrite: string): string {
  const declare = `liza declare ${task} ${shellWord(needs === 'waiver' ? 'tdd' : subject)} --reason "…"`;
  if (gate === 'strength')
    return `Make the code do all that the task asks, and test that by its results. If no test can: ${declare}`;
  if (gate === 'validation') return `Make it pass. If the command is wrong: ${declare}`;
  if (needs === 'declaration' || needs === 'extension')
    return `Undo that. If the task needs it: ${declare}`;
  if (needs === 'waiver')
    return `If no test can show this change, as for a refactoring: ${declare}`;
  return needs === 'rewrite' ? rewrite : '';
}

const REWRITTEN =
  'Liza has undone your commits and kept their files. Mend the files, then submit again.';

function reportOf(shut: Ruling[], task: string, rewrite = REWRITTEN): string {
  const entries = shut.slice(0, MOST_REPORTED).map((ruling) => {
    const heading = ruling.gate === 'checks' ? '' : `${ruling.gate}, ${ruling.subject}: `;
    return `${heading}${ruling.detail}\n${remedy(ruling, task, rewrite)}`.trim();
  });
  const rest = shut.slice(MOST_REPORTED).map(({ subject }) => subject);
  return [...entries, ...(rest.length ? [`The same goes for ${listSome(rest, 100)}.`] : [])].join(
    '\n\n',
  );
}

const ASKED_OF_ALL: Concern = { kind: 'required', detail: 'The config asks that of every task.' };

function concernsOf(rulings: Ruling[]): Concern[] {
  const forPerson = rulings.filter(({ needs }) => needs === 'person');
  const paths = forPerson.filter(({ gate }) => gate === 'protected').map(({ subject }) => subject);
  const concerns = forPerson
    .filter(({ gate }) => gate !== 'protected')
    .map(({ gate, detail }): Concern => ({ kind: gate === 'unchecked' ? gate : 'flaky', detail }));
  if (paths.length) {
    concerns.push({
      kind: 'protected',
      detail: `It changes protected paths: ${listSome(paths, 10)}.`,
    });
  }
  return concerns;
}

function whoDecides(rulings: Ruling[], measured?: string): Pick<Receipt, 'outcome' | 'note'> {
  const named = rulings.flatMap(({ gate, subject }) => (subject === gate ? [] : subject));
  const subjects = named.length ? `: ${listSome(named)}` : '';
  const rest = measured ? ` ${measured}` : '';
  return rulings.every(isOpen)
    ? { outcome: 'unproven', note: `Left to judgement${subjects}.${rest}` }
    : { outcome: 'failed', note: `Left to the doer${subjects}.${rest}` };
}

async function passGate(gate: Gate, submission: Submission, declared: Declaration[], tree: string) {
  const started = new Date().toISOString();
  const { findings, outcome, note, evidence, receipts, strength, screenshots } =
    await gate.judge(submission);
  const rulings = findings.map((f): Ruling => ({
    ...f,
    gate: gate.name,
    reason: reasonFor(f, declared),
  }));
  const own: Receipt = {
    ...{ commit: submission.commit, tree, started, ended: new Date().toISOString() },
    ...evidence,
    gate: gate.name,
    name: gate.name,
    ...(findings.length
      ? whoDecides(rulings, strength && note)
      : { outcome: outcome ?? 'passed', note }),
    ...(strength && { strength }),
    ...(screenshots && { screenshots }),
  };
  return { rulings, receipts: receipts ?? (outcome === 'exempt' && !note ? [] : [own]) };
}

/**
 * Takes a submission through every gate. `mustRewrite` says that its commits hold something that
 * may not land even as history.
 */
export async function runGates(
  submission: Submission,
  declared: Declaration[],
): Promise<GateResult & { mustRewrite?: boolean }> {
  const { site, task } = submission;
  const tree = await site.git.treeOf(submission.commit);
  const rulings: Ruling[] = [];
  const receipts: Receipt[] = [];
  try {
    for (const gate of GATES) {
      // Once a check has passed, the doer is told all that is left in one go.
      const isPointless = rulings.some(
        (one) =>
          !isOpen(one) && (one.gate === 'checks' || gate.name === 'checks' || gate.comesLast),
      );
      if (gate.runsPrograms && isPointless) break;
      const passed = await passGate(gate, submission, declared, tree);
      rulings.push(...passed.rulings);
      receipts.push(...passed.receipts);
    }
  } catch (error) {
    if (error instanceof Stopped) return { outcome: 'stopped' };
    throw error;
  }

  const shut = rulings.filter((ruling) => !isOpen(ruling));
  if (shut.length) {
    const gates = [...new Set(shut.map(({ gate }) => gate))];
    const report = await storeText(site.project, reportOf(shut, task.id));
    return {
      outcome: 'shut',
      receipts,
      gates,
      report,
      mustRewrite: shut.some(({ needs }) => needs === 'rewrite'),
    };
  }
  // The reviewer is shown those of the checkpoint apart.
  const extensions = declared.filter(({ kind }) => kind === 'extension');
  const items = rulings
    .filter(
      ({ needs, subject }) =>
        needs === 'declaration' ||
        needs === 'waiver' ||
        (needs === 'extension' && !extensions.some((one) => covers(one.subject, subject))),
    )
    .map(({ gate, subject, detail, reason = '' }, at): ReviewItem => ({
      number: at + 1,
      gate,
      subject,
      detail,
      reason,
    }));
  return {
    outcome: 'open',
    receipts,
    items: await storeText(site.project, JSON.stringify(items)),
    itemCount: items.length,
    concerns: [
      ...concernsOf(rulings),
      ...(site.settings.config.requireApproval ? [ASKED_OF_ALL] : []),
    ],
  };
}

/** What the gates would stop, as far as reading can tell. Empty if there is nothing. */
export async function foreseenObjections(
  submission: Submission,
  declared: Declaration[],
): Promise<string> {
  const rulings: Ruling[] = [];
  for (const gate of GATES) {
    const findings = gate.runsPrograms
      ? await gate.foresee?.(submission)
      : (await gate.judge(submission)).findings;
    for (const finding of findings ?? [])
      rulings.push({ ...finding, gate: gate.name, reason: reasonFor(finding, declared) });
  }
  const rewrite = `Mend the file. If a commit of yours holds it, first run: git reset ${submission.base}`;
  return reportOf(
    rulings.filter((ruling) => !isOpen(ruling)),
    submission.task.id,
    rewrite,
  );
}
