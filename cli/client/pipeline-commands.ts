import { saveSettings, storedSettings } from '../../adapters/records/settings.js';
import { redacted, storeText } from '../../adapters/store/texts.js';
import { isControlCommand, type ControlCommand } from '../../domain/engine/pipeline/commands.js';
import type { BoardCommand } from '../../domain/pipeline/commands.js';
import { pipelineCommandUpdate } from '../../workflows/shared/messages.js';
import type { Place } from '../shared/base.js';
import { Session } from './session.js';
import { settingsForRun } from './starting.js';

/** Returns once the command has had its effects, with the key or id of what it made. */
export async function commandPipeline(
  session: Session,
  command: ControlCommand | BoardCommand,
): Promise<string | undefined> {
  const { project, ledger, say } = session;
  if (!(await storedSettings(project))) {
    const repository = { top: project.root, gitDir: project.gitDir };
    await saveSettings(project, await settingsForRun({ repository, project, ledger, say }, false));
  }
  const json = JSON.stringify(command);
  const message = isControlCommand(command)
    ? (JSON.parse(await redacted(project, json)) as ControlCommand)
    : { type: 'board' as const, command: await storeText(project, json) };
  return (await session.update(pipelineCommandUpdate, message)).made;
}

export const commandPipelineAt = async (
  place: Place,
  command: ControlCommand | BoardCommand,
): Promise<string | undefined> => commandPipeline(await Session.open(place), command);

export const nextAfterPipelineCommand = ({ ledger }: Place): string => {
  const record = ledger.record();
  if (record?.pipeline?.parks) return record.pipeline.hold?.next ?? 'liza resume';
  return record?.mode === 'running' ? 'liza status' : 'liza run';
};
