import type { ForgeSettings } from '../../domain/tickets/settings.js';
import { bitbucket } from './bitbucket.js';
import { gitea } from './gitea.js';
import { github } from './github.js';
import { gitlab } from './gitlab.js';
import type { Forge, ForgeAdapter } from './forge.js';

export const FORGE_ADAPTERS: Record<ForgeSettings['kind'], ForgeAdapter> = {
  bitbucket,
  gitea,
  github,
  gitlab,
};

export const connectForge = async (settings: ForgeSettings, env = process.env): Promise<Forge> =>
  FORGE_ADAPTERS[settings.kind].connect(settings, env);
