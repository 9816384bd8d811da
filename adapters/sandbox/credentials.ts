import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { homeIn, inHome, type Environment } from './user-places.js';

// These stay hidden inside a folder that the config allows, and are never learned from the base.

/** A provider may log in with one of these, and its runs then see it. */
export type Login = 'aws' | 'google' | 'azure' | 'github';

interface Credentials {
  login?: Login;
  /** Those that hold a path hide what is there too. */
  variables: RegExp;
  /** From the home folder. `.config` follows XDG_CONFIG_HOME as well. */
  paths: string[];
}

const SERVICES =
  'GITLAB|GLAB|GL|CI_JOB|BITBUCKET|GITEA|FORGEJO|AZURE_DEVOPS|JIRA|ATLASSIAN|LINEAR|TRELLO|PLANE|' +
  'SHORTCUT|ASANA|NOTION|CLOUDFLARE|DIGITALOCEAN|HCLOUD|HEROKU|FLY|VERCEL|NETLIFY|VAULT|TF|OP|' +
  'ACTIONS|LIZA|TEMPORAL';
const secretOf = (services: string): string =>
  `(${services})_(\\w+_)?(TOKEN|KEY|SECRET|PASSWORD|PAT)(_\\w+)?`;

const CREDENTIALS: Credentials[] = [
  {
    login: 'aws',
    variables:
      /^AWS_(ACCESS_KEY_ID|SECRET_\w+|\w*TOKEN\w*|CONTAINER_\w+|(DEFAULT_)?PROFILE|(SHARED_CREDENTIALS|CONFIG)_FILE)$/,
    paths: ['.aws'],
  },
  {
    login: 'google',
    variables: /^(GOOGLE_(\w*CREDENTIALS|OAUTH_ACCESS_TOKEN)|CLOUDSDK_(AUTH_\w+|CONFIG))$/,
    paths: ['.config/gcloud', '.boto'],
  },
  {
    login: 'azure',
    variables:
      /^(AZURE|ARM)_(CLIENT_(SECRET|CERTIFICATE\w*)|PASSWORD|FEDERATED_TOKEN_FILE|ACCESS_KEY|STORAGE_(KEY|SAS_TOKEN|CONNECTION_STRING)|CONFIG_DIR)$/,
    paths: ['.azure'],
  },
  {
    login: 'github',
    variables: new RegExp(`^(${secretOf('GH|GITHUB|COPILOT_GITHUB')}|GH_CONFIG_DIR)$`),
    paths: ['.config/gh', '.config/hub', '.config/github-copilot'],
  },
  {
    variables: new RegExp(
      `^(${secretOf(SERVICES)}|KUBECONFIG|GNUPGHOME|NETRC|TEMPORAL_CONFIG_FILE)$`,
    ),
    paths: [
      ...['.ssh', '.gnupg', '.password-store', '.local/share/keyrings', '.vault-token'],
      ...['.git-credentials', '.config/git/credentials', '.git-credential-cache', '.cache/git'],
      ...['.config/glab-cli', '.config/tea', '.config/.jira', '.jira.d', '.config/linear'],
      ...['.kube', '.docker/config.json', '.oci', '.s3cfg', '.fly/config.yml', '.config/op'],
      ...['.config/doctl', '.config/hcloud', '.config/rclone', '.config/.wrangler'],
      ...['.terraform.d/credentials.tfrc.json', '.terraformrc', '.pypirc', '.pgpass', '.my.cnf'],
      ...['.cargo/credentials.toml', '.cargo/credentials', '.gem/credentials', '.netrc'],
      ...['.config/temporalio', 'Library/Application Support/temporalio'],
    ],
  },
  // Whoever reaches one of these sockets can run a command outside, or use a key.
  {
    variables:
      /^(SSH_AUTH_SOCK|SSH_AGENT_PID|GPG_AGENT_INFO|(DOCKER|CONTAINER)_HOST|DBUS_SESSION_BUS_ADDRESS|XDG_RUNTIME_DIR|TMUX|VSCODE_(GIT_IPC_HANDLE|IPC_HOOK\w*))$/,
    paths: ['.docker/run', '.docker/desktop', '.colima', '.lima', '.orbstack/run', '.1password'],
  },
];

const SYSTEM_PLACES = [
  ...['/var/run/docker.sock', '/run/docker.sock', '/run/docker', '/run/containerd', '/run/podman'],
  ...['/run/dbus', '/run/systemd/private', '/run/libvirt', '/run/screen', '/run/snapd.socket'],
  ...['/run/WSL', '/var/run/secrets', `/run/user/${process.getuid?.()}`],
];
const SOCKET_IN_TEMP = /^(ssh-\w+|tmux-\d+|vscode-(ipc|git|ssh-auth)-.*\.sock)$/;

const SECRET_NAME =
  /(^|_)(TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIALS?|DSN|(API|ACCESS|PRIVATE|SIGNING|MASTER)_?KEY)(_|$)|_(KEY|PASS|PAT|WEBHOOK(_URL)?)$|^PGPASSWORD$/i;
const PASSWORD_IN_URL = /:\/\/[^/@:\s]*:[^/@\s]+@(?!localhost\b|127\.0\.0\.1\b)/;
/** What installs from a private registry need, and the settings that only look like secrets. */
const HARMLESS_OR_NEEDED =
  /^(NPM_TOKEN|NODE_AUTH_TOKEN|GOPROXY|GIT_CONFIG_KEY_\d+|(npm_config|YARN|PIP|UV_INDEX|UV_(EXTRA|DEFAULT)|POETRY_HTTP_BASIC|CARGO_REGISTRIES|ARTIFACTORY|NEXUS)_\w+|\w+_proxy)$/i;

/** Variables that no list names, but that look as if they hold a secret. */
export const secretVariables = (env: Environment): string[] =>
  Object.keys(env).filter(
    (name) =>
      (SECRET_NAME.test(name) || PASSWORD_IN_URL.test(env[name] ?? '')) &&
      !HARMLESS_OR_NEEDED.test(name),
  );

function socketsInTemp(): string[] {
  try {
    const names = readdirSync('/tmp').filter((name) => SOCKET_IN_TEMP.test(name));
    return names.map((name) => join('/tmp', name));
  } catch {
    return [];
  }
}

/** The file or socket that a variable's value names, as in `unix:///run/x.sock`. */
export const pathNamedBy = (value = ''): string | undefined =>
  /^(?:unix:(?:\/\/|path=))?(\/[^,:]+)/.exec(value)?.[1];

const groupsBeside = (logins: Login[]): Credentials[] =>
  CREDENTIALS.filter(({ login }) => !login || !logins.includes(login));

export const credentialVariables = (env: Environment, logins: Login[]): string[] =>
  Object.keys(env).filter((name) =>
    groupsBeside(logins).some(({ variables }) => variables.test(name)),
  );

function placesOf(groups: Credentials[], env: Environment): string[] {
  const named = Object.keys(env).filter((it) => groups.some(({ variables }) => variables.test(it)));
  return [
    ...groups.flatMap(({ paths }) =>
      paths.flatMap((it) => [...new Set([join(homeIn(env), it), inHome(env, it)])]),
    ),
    ...named.flatMap((name) => pathNamedBy(env[name]) ?? []),
  ];
}

/** The files that are hidden, and those that these logins need. */
export function credentialPaths(
  env: Environment,
  logins: Login[],
): Record<'hidden' | 'shown', string[]> {
  const hidden = groupsBeside(logins);
  const shown = CREDENTIALS.filter((group) => !hidden.includes(group));
  return {
    hidden: [...placesOf(hidden, env), ...SYSTEM_PLACES, ...socketsInTemp()],
    shown: placesOf(shown, env),
  };
}
