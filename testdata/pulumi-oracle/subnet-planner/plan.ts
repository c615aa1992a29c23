export function* blocks(prefix: string) {
  for (let n = 0; ; n += 16) {
    const skip: number | undefined = yield `${prefix}.${n}.0/20`;
    if (skip) n += 16 * skip;
  }
}
export function* cycle<T>(items: T[]): Generator<T> { while (true) yield* items; }
export function* leases(log: string[]) {
  try { log.push("open"); yield "a"; yield "b"; yield "c"; } finally { log.push("closed"); }
}
export class TagSet {
  private pairs = new Map<string, string>();
  put(key: string, value: string) { this.pairs.set(key, value); return this; }
  *[Symbol.iterator]() { for (const [k, v] of this.pairs) if (v) yield [`net:${k}`, v] as const; }
}
