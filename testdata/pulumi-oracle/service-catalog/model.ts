export enum Criticality { Low, Medium = 5, High }
export enum Handling { None = 0, Pii = 1 << 0, Card = 1 << 1, Health = 1 << 2 }
export namespace Handling { export const Regulated = Handling.Card | Handling.Health; }

export class Profile {
  static created = 0;
  protected static division = "shared";
  tier = "bronze";
  readonly initial: Record<string, string>;
  readonly serial = ++Profile.created;
  constructor(public owner = "catalog") { this.initial = this.describe(); }
  describe(): Record<string, string> { return { Owner: this.owner, Tier: this.tier }; }
  static tags() { return { Division: this.division, Kind: this.name }; }
  toString() { return `${this.owner}#${this.serial}`; }
}
export class Premium extends Profile {
  protected static division = "revenue";
  tier = "gold";
  pager = "24x7";
  describe() { return { ...super.describe(), Pager: this.pager }; }
}
export class Contact {
  #team = "none";
  Channel = "chat";
  get Owner() { return this.#team; }
  set Owner(value: string) { this.#team = value.trim().toLowerCase(); }
}
export const Backed = <T extends new (...a: any[]) => Profile>(Base: T) =>
  class extends Base { describe() { return { Backup: "daily", ...super.describe() }; } };

export function managed(_target: object, _key: string, d: PropertyDescriptor) {
  const inner = d.value;
  d.value = function (...args: unknown[]) { return { ...inner.apply(this, args), ManagedBy: "catalog" }; };
}
