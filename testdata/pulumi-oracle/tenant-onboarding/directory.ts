export interface Tenant { id: string; plan: string; contact?: string }
const tenants: Tenant[] = [{ id: "birch", plan: "gold", contact: "ana" }, { id: "cedar", plan: "free" }];

export async function lookup(id: string): Promise<Tenant> {
  const hit = tenants.find((t) => t.id === id);
  if (!hit) throw new RangeError(`no tenant ${id}`);
  return { ...hit };
}
export async function* everyTenant() {
  for (const { id } of tenants) yield lookup(id);
}
let current = "shared";
export const scopeTags = () => ({ Scope: current });
export function inScope<T>(scope: string, work: () => T): T {
  const before = current;
  current = scope;
  try { return work(); } finally { current = before; }
}
