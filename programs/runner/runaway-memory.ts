import { freemem, totalmem } from 'node:os';
import type { LaunchRecord, Runaway } from '../../adapters/jobs/job-record.js';
import { treeFinder } from '../../adapters/jobs/process-tree.js';
import { inWords } from './size.js';

const MOST_SHARE = 0.8;
// Where other programs hold the rest, the system would soon kill something of its own choice.
const MOST_SHARE_WHEN_SHORT = 0.5;
const SHORT_BELOW = 0.05;

/** The machine's memory, or the limit of this process's cgroup. */
const usableMemory = (): number => Math.min(totalmem(), process.constrainedMemory() || Infinity);

const sum = (amounts: number[]): number => amounts.reduce((all, each) => all + each, 0);

/** Each call of what this gives says whether the job's processes hold most of the memory. */
export function watchMemory(
  launch: LaunchRecord,
  usable = usableMemory(),
): () => Runaway | undefined {
  const findTree = treeFinder(launch, false);
  return () => {
    const [free, total] = [freemem(), totalmem()];
    const most = usable * (free < total * SHORT_BELOW ? MOST_SHARE_WHEN_SHORT : MOST_SHARE);
    // Each figure is dearer to get than the last, and no larger.
    if (total - free < most) return undefined;
    const tree = findTree();
    if (sum(tree.map((row) => row.residentBytes())) < most) return undefined;
    const shares = tree.map((row) => ({ name: row.name, bytes: row.ownBytes() }));
    const held = sum(shares.map(({ bytes }) => bytes));
    const [largest] = shares.sort((a, b) => b.bytes - a.bytes);
    if (held < most || !largest) return undefined;
    const share = `${inWords(held)} of the ${inWords(usable)} of memory`;
    const reason = `took ${share} (its largest process was ${JSON.stringify(largest.name)})`;
    return { type: 'runaway', of: 'memory', reason };
  };
}
