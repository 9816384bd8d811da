import which from 'which';

/** Where `name` is on this process's PATH. A name with a slash is looked at as it stands. */
export const findExecutable = async (name: string): Promise<string | undefined> =>
  (await which(name, { nothrow: true })) ?? undefined;
