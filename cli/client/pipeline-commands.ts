import { storeText } from '../../adapters/store/texts.js';
import { saveSettings, storedSettings } from '../../adapters/records/settings.js';
import type { PipelineCommand } from '../../domain/pipeline/commands.js';
import { pipelineCommandUpdate } from '../../workflows/shared/messages.js';
import type { Place } from '../shared/base.js';
import { Session } from './session.js';
import { settingsForRun } from './starting.js';

/** Returns once the command has had its effects, with the key or id of what it made. */
export async function commandPipeline(
  session: Session,
  command: PipelineCommand,
): Promise<string | undefined> {
  const { project, ledger, say } = session;
  if (!(await storedSettings(project))) {
    const repository = { top: project.root, gitDir: project.gitDir };
    await saveSettings(project, await settingsForRun({ repository, project, ledger, say }, false));
  }
  const stored = await storeText(project, JSON.stringify(command));
  return (await session.update(pipelineCommandUpdate, { command: stored })).made;
}

export const commandPipelineAt = async (
  place: Place,
  command: PipelineCommand,
): Promise<string | undefined> => commandPipeline(await Session.open(place), command);

export const nextAfterPipelineCommand = ({ ledger }: Place): string => {
  const record = ledger.record();
  if (record?.pipeline?.parks) return record.pipeline.hold?.next ?? 'liza resume';
  return record?.mode === 'running' ? 'liza status' : 'liza run';
};
