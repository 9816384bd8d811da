import { isSameName } from '../http/look-up.js';

/** For a service that takes labels by id. `list` may answer from memory unless `isFresh`. */
export class LabelIds<Id> {
  constructor(
    private readonly list: (isFresh?: boolean) => Promise<{ id: Id; name: string }[]>,
    private readonly make: (name: string) => Promise<{ id: Id }>,
  ) {}

  async find(name: string | undefined): Promise<Id | undefined> {
    if (!name) return undefined;
    const among = async (isFresh?: boolean): Promise<Id | undefined> =>
      (await this.list(isFresh)).find((one) => isSameName(one.name, name))?.id;
    return (await among()) ?? among(true);
  }

  /** A label that the project lacks is made. */
  async of(name: string): Promise<Id> {
    return (await this.find(name)) ?? (await this.make(name)).id;
  }

  async ofAll(names: string[]): Promise<Id[]> {
    const ids: Id[] = [];
    for (const name of names) ids.push(await this.of(name));
    return ids;
  }
}
