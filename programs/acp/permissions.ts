import type {
  PermissionOption,
  RequestPermissionResponse,
  ToolKind,
} from '@agentclientprotocol/sdk/unstable';

const EDITING: (ToolKind | undefined)[] = ['edit', 'delete', 'move'];

/** Once where that is offered, since an agent may write "always" into the person's settings. */
export function answerTo(
  options: PermissionOption[],
  kind: ToolKind | undefined,
  mayEdit: boolean,
): RequestPermissionResponse {
  const wanted =
    mayEdit || !EDITING.includes(kind) ? ['allow_once', 'allow_always'] : ['reject_once'];
  const [chosen] = wanted.flatMap((answer) => options.filter((option) => option.kind === answer));
  return {
    outcome: chosen ? { outcome: 'selected', optionId: chosen.optionId } : { outcome: 'cancelled' },
  };
}
