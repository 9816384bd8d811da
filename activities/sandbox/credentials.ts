import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { homeIn, xdgIn, type Environment } from './user-places.js';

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
    variables: new RegExp(`^(${secretOf(SERVICES)}|KUBECONFIG|GNUPGHOME|TEMPORAL_CONFIG_FILE)$`),
    paths: [
      ...['.ssh', '.gnupg', '.password-store', '.local/share/keyrings', '.vault-token'],
      ...['.git-credentials', '.config/git/credentials', '.git-credential-cache', '.cache/git'],
      ...['.config/glab-cli', '.config/tea', '.config/.jira', '.jira.d', '.config/linear'],
      ...['.kube', '.docker/config.json', '.oci', '.s3cfg', '.fly/config.yml', '.config/op'],
      ...['.config/doctl', '.config/hcloud', '.config/rclone', '.config/.wrangler'],
      ...['.terraform.d/credentials.tfrc.json', '.terraformrc', '.pypirc'],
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
const FORGE = /github|gitlab|bitbucket|codeberg|gitea|atlassian|dev\.azure/i;

function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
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

export function credentialPaths(env: Environment, logins: Login[]): string[] {
  const inHome = groupsBeside(logins)
    .flatMap(({ paths }) => paths)
    .flatMap((path) => [
      join(homeIn(env), path),
      ...(path.startsWith('.config/') ? [join(xdgIn(env, 'CONFIG'), path.slice(8))] : []),
    ]);
  // pip and Go log in to private registries with this file, so it goes only if it opens a forge.
  const netrc = env.NETRC || join(homeIn(env), '.netrc');
  const opensForge = FORGE.test(attempt(() => readFileSync(netrc, 'utf8')) ?? '');
  const inTemp = (attempt(() => readdirSync('/tmp')) ?? []).filter((n) => SOCKET_IN_TEMP.test(n));
  return [
    ...inHome,
    ...(opensForge ? [netrc] : []),
    ...SYSTEM_PLACES,
    ...inTemp.map((name) => join('/tmp', name)),
    ...credentialVariables(env, logins).flatMap((name) => pathNamedBy(env[name]) ?? []),
  ];
}
