/** Lets a second caller share work that is already under way, rather than do it beside the first. */
export class SingleFlight<T> {
  private readonly flights = new Map<string, Promise<T>>();

  run(key: string, work: () => Promise<T>): Promise<T> {
    const flight = this.flights.get(key) ?? work().finally(() => this.flights.delete(key));
    this.flights.set(key, flight);
    return flight;
  }
}
