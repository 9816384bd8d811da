import { Git } from '#dist/adapters/git/git.js';
import { detectToolchain } from '#dist/adapters/toolchain/detect.js';
import { createRepository } from '#support/repository.js';

export const under = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));

export async function detectIn(files) {
  const repository = await createRepository({ files });
  try {
    return await detectToolchain(new Git(repository.root), 'HEAD');
  } finally {
    await repository.remove();
  }
}

/** The detected commands, each as `run` or `cwd$ run`. */
export async function commandsFor(files) {
  const { setup, checks } = await detectIn(files);
  const line = ({ run, cwd }) => (cwd ? `${cwd}$ ${run}` : run);
  return { setup: setup.map(line), checks: checks.map(line) };
}
