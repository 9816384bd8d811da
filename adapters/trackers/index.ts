import type { TrackerSettings } from '../../domain/tickets/settings.js';
import { gitea } from './gitea.js';
import { github } from './github.js';
import { gitlab } from './gitlab.js';
import { jira } from './jira.js';
import { linear } from './linear.js';
import { plane } from './plane.js';
import { shortcut } from './shortcut.js';
import { trello } from './trello.js';
import type { Tracker, TrackerAdapter } from './tracker.js';

export const TRACKER_ADAPTERS: Record<TrackerSettings['kind'], TrackerAdapter> = {
  gitea,
  github,
  gitlab,
  jira,
  linear,
  plane,
  shortcut,
  trello,
};

export const connectTracker = async (
  settings: TrackerSettings,
  env = process.env,
): Promise<Tracker> => TRACKER_ADAPTERS[settings.kind].connect(settings, env);
