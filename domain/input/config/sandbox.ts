import { z } from 'zod';
import type { Config } from '../../settings.js';
import { compact, matching, oneOf, oneOrMore, refuse, section, text } from '../fields.js';
import { isMapping } from '../../yaml/values.js';

const HOST = /^((\*\.)?[a-z\d_-]+(\.[a-z\d_-]+)*|\[[\da-f:]+\])(:\d{1,5})?$/i;
const EXAMPLES = 'hosts such as example.com, "*.example.com" and localhost:5432';
const TEMP = ['/tmp', '/var/tmp'];
const WORDS = ['open', 'none'];

const mode = oneOf('auto', 'required', 'off').default('auto');

const network = oneOrMore(matching(HOST, `open, none, or ${EXAMPLES}`)).transform(
  (written, context) => {
    const hosts = written.map((host) => host.toLowerCase());
    const word = hosts.find((host) => WORDS.includes(host));
    if (!word) return hosts;
    if (hosts.length > 1)
      return refuse(context, `has "${word}" among its hosts. Give one or the other.`);
    return word === 'none' ? [] : ('open' as const);
  },
);

const paths = oneOrMore(text).optional();

const LongForm = section({
  mode,
  network: network.optional(),
  temp: oneOf('shared', 'private').optional(),
  allow: section({
    paths,
    read: paths,
    sockets: paths,
    hosts: oneOrMore(matching(HOST, EXAMPLES)).optional(),
    variables: oneOrMore(matching(/^[A-Za-z_]\w*$/, "a variable's name")).optional(),
  }),
});

export const sandbox = z
  .unknown()
  .transform((written, context): Pick<Config, 'sandbox' | 'sandboxRules'> => {
    const parsed = isMapping(written) ? LongForm.safeParse(written) : mode.safeParse(written);
    if (!parsed.success) {
      const [issue] = parsed.error.issues;
      return refuse(context, issue?.message ?? '', issue?.path);
    }
    if (typeof parsed.data === 'string') return { sandbox: parsed.data };
    const { mode: chosen, network: hosts, temp, allow } = parsed.data;
    const shared = temp === 'shared' ? { paths: [...TEMP, ...(allow.paths ?? [])] } : {};
    const allowed = compact({ ...allow, ...shared });
    const rules = compact({
      network: hosts,
      allow: Object.keys(allowed).length ? allowed : undefined,
    });
    return { sandbox: chosen, sandboxRules: Object.keys(rules).length ? rules : undefined };
  });
