import { spawnSync } from 'node:child_process';
import { readdir, readFile } from 'node:fs/promises';
import { execa } from 'execa';

const markerIn = (text) => /LIZA_JOB_[0-9A-F]{24}/.exec(text)?.[0];

async function fromProc(variable) {
  const pids = (await readdir('/proc')).filter((name) => /^\d+$/.test(name));
  const read = (pid, file) => readFile(`/proc/${pid}/${file}`, 'utf8').catch(() => '');
  const found = await Promise.all(
    pids.map(async (pid) => {
      const variables = (await read(pid, 'environ')).split('\0');
      if (!variables.includes(variable)) return [];
      const command = (await read(pid, 'cmdline')).replaceAll('\0', ' ');
      return { pid: Number(pid), command, job: markerIn(variables.join(' ')) };
    }),
  );
  return found.flat();
}

async function fromPs(variable) {
  const { stdout } = await execa('ps', ['-AEww', '-o', 'pid=,command=']);
  const lines = stdout.split('\n').filter((line) => line.includes(` ${variable}`));
  return lines.map((line) => ({ pid: parseInt(line, 10), command: line, job: markerIn(line) }));
}

/** Whether any process of the job with this marker lives. */
export function isJobAlive(marker) {
  const args = [process.platform === 'darwin' ? '-AEww' : 'axeww', '-o', 'command='];
  return spawnSync('ps', args, { maxBuffer: Infinity }).stdout.includes(` ${marker}=`);
}

export function signal(pid, name = 'SIGKILL') {
  try {
    process.kill(pid, name);
    return true;
  } catch (error) {
    if (error.code === 'ESRCH') return false;
    throw error;
  }
}

/** The processes that inherited `variable`, as `NAME=value`. A test gives it only to its own. */
export async function processesOf(variable) {
  const found = await (process.platform === 'linux' ? fromProc(variable) : fromPs(variable));
  return found.map((one) => ({ ...one, kill: (name) => signal(one.pid, name) }));
}
