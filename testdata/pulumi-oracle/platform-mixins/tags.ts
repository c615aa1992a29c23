export type Tags = Record<string, string>;

export let current: Tags = { Owner: "platform" };

export function withTags<T>(extra: Tags, body: () => T): T {
    const before = current;
    current = { ...before, ...extra };
    try {
        return body();
    } finally {
        current = before;
    }
}

export namespace Cost {
    export enum Tier { Free, Standard = 5, Premium }
    export const center = "cc-10";
}

export class TagSet {
    #values: Tags = {};
    private team = "none";
    set owner(name: string) {
        this.team = name.toLowerCase();
        this.#values.Owner = this.team;
    }
    get values(): Tags {
        return { ...this.#values, Team: this.team };
    }
}

export function memoize<T>(make: (key: string) => T): (key: string) => T {
    const cache = new Map<string, T>();
    return key => {
        if (!cache.has(key)) cache.set(key, make(key));
        return cache.get(key)!;
    };
}
