import { messageOf, validationError } from '../engine/errors.js';
import type { PackEntry, PackSource } from '../pack.js';
import { quoted } from '../wording.js';
import { compact, matching, named, refuse, section, text } from './fields.js';

const GIT_URL = /^((https?|ssh|git):\/\/[^-/\s]|file:\/\/\/|\w[\w.-]*@\w[\w.-]*:[^-:])/;
const GIT_REF = /^\w[\w./+@-]*$/;
const NPM_SPEC = /^((?:@\w[\w.-]*\/)?\w[\w.-]*)(?:@([\w^~<>=*][\w.^~<>=*|+ -]*))?$/;
// npm takes such a name or range for a file.
const ARCHIVE = /\.(tgz|tar|tar.gz)(@|$)/i;
const PINS = { git: /^([0-9a-f]{40}|[0-9a-f]{64})$/, npm: /^\d+\.\d+\.\d+([-+][\w.+-]+)?$/ };

export const staysInside = (path: string): boolean =>
  !/[\\\p{Cc}]/u.test(path) && path.split('/').every((part) => !['', '.', '..'].includes(part));

function gitSource(typed: string, refused: (why: string) => never): PackSource {
  const [, url = '', ref = '', folder = ''] = /^([^#]*)#?([^:]*):?(.*)$/.exec(typed) ?? [];
  const path = folder.replace(/\/$/, '');
  if (ref && !GIT_REF.test(ref)) refused('has no branch, tag or commit after its "#".');
  if (path && !staysInside(path)) refused('has no folder of the repository after its ":".');
  return { kind: 'git', url, ref: ref || 'HEAD', path };
}

/** No part of the result can pass for a flag of git or npm, or make either run a program. */
export function parseSource(typed: string): PackSource {
  const refused = (why: string): never => {
    const forms = 'Write ./FOLDER, a git URL with an optional #REF, or npm:NAME[@VERSION].';
    throw validationError(`The source ${quoted(typed)} ${why} ${forms}`);
  };
  const url = typed.replace(/^git\+/, '');
  if (/^https?:\/\/[^/]*@/i.test(url)) {
    throw validationError(
      "A pack's URL must hold no login, because the config is shared. Use a git credential helper, or ssh.",
    );
  }
  if (!typed.trim() || /^-|\p{Cc}/u.test(typed)) refused('names no pack.');
  if (typed.startsWith('npm:')) {
    const [, name, range = 'latest'] = NPM_SPEC.exec(typed.slice('npm:'.length)) ?? [];
    return name && !ARCHIVE.test(typed)
      ? { kind: 'npm', name, range }
      : refused('names no package of a registry.');
  }
  if (GIT_URL.test(url)) return gitSource(url, refused);
  return /^[^/]*:/.test(typed)
    ? refused('is of no kind that Liza fetches.')
    : { kind: 'folder', path: typed };
}

export const isPin = (kind: keyof typeof PINS, pin = ''): boolean => PINS[kind].test(pin);

const entry = section({
  source: text,
  pin: text.optional(),
  digest: matching(/^sha256:[0-9a-f]{64}$/, 'the digest that liza pack add writes'),
}).transform((written, context): PackEntry => {
  try {
    const { kind } = parseSource(written.source);
    if (kind === 'folder' || isPin(kind, written.pin)) return compact(written);
    const wanted = kind === 'git' ? 'a whole commit id' : 'an exact version';
    return refuse(context, `must be ${wanted}, as liza pack add writes it.`, ['pin']);
  } catch (error) {
    return refuse(context, `cannot be used. ${messageOf(error)}`, ['source']);
  }
});

export const packEntries = named(entry);
