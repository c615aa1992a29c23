import * as aws from "@pulumi/aws";
import * as pulumi from "@pulumi/pulumi";
const b = (name: string, tags: any) => new aws.s3.Bucket(name, { tags });
const isRelease = process.env.RELEASE === "1";
export = async () => {
    const locked: any = { A: "1" };
    if (isRelease) { locked.R = "1"; Object.freeze(locked); } else { locked.B = "2"; b("frozen-on-another-path", { ...locked }); }

    const early: any = { A: "1" };
    b("read-on-another-path", early);
    if (isRelease) { early.A = "2"; await Promise.resolve(); }

    b("sorted", { Order: ["a", "b", "main", "c", "d"].sort(name => (name === "main" ? -1 : 1)).join(" ") });
    b("sorted2", { Order: ["a", "main", "c", "main2", "d", "e"].sort((x, y) => (y.startsWith("main") ? 1 : -1)).join(" ") });

    const hidden: any = { A: "1", B: "2" };
    Object.defineProperty(hidden, "A", { enumerable: false });
    b("hidden", { ...hidden });
    const set: any = { A: "1" };
    Reflect.set(set, "A", "2");
    b("reflected", { ...set });

    const draft: any = { A: "1" };
    const seal = pulumi.output(1).apply(() => Object.freeze(draft));
    draft.B = "2";
    b("frozen-later", { ...draft });

    const given: any = { A: "1" };
    const log = (isRelease ? () => {} : undefined) as any;
    log?.(given.A = "2");
    b("optional", { ...given });

    b("number", { N: `${new pulumi.Config().getNumber("n")}`, P: `${parseInt("007")}` });

    const sparse = Array(3);
    b("holes", { N: `${Object.keys(sparse).length}`, F: `${sparse.filter(() => true).length}` });

    const names = ["a", "b", "c"];
    b("shrunk", { Kept: names.filter(() => { names.pop(); return true; }).join("") });

    function make(team: string) { function T() {} T.prototype.team = team; return T as any; }
    const First = make("one"), Second = make("two");
    b("prototypes", { Team: new First().team });

    function Old() {}
    Old.prototype = { a: "1" }; const old = new (Old as any)(); Old.prototype = { a: "2" };
    b("replaced-prototype", { A: old.a });

    const promised: any = { A: "1" };
    b("promised", Promise.resolve(promised)); promised.B = "2";

    const inner: any = { A: "1" };
    const viaApply = pulumi.output(1).apply(() => inner);
    b("returned", viaApply); inner.B = "2";

    const inner2: any = { A: "1" };
    b("awaited-copy", (async () => { await 1; return { ...inner2 }; })()); inner2.A = "2";

    const t: any = { A: "1" };
    b("timer", new Promise(resolve => setTimeout(() => resolve({ ...t }), 1)));
    setTimeout(() => b("in-timer", { ...t }), 1);
    Promise.resolve().finally(() => b("in-finally", { ...t }));
    t.A = "2";

    const counts: any = {}; let k = 0;
    const rows: any = [{ n: "a" }, { n: "b" }];
    rows[k++].n += "x";
    b("twice", { K: `${k}`, A: rows[0].n });
    const queue = [{ n: 1 }, { n: 5 }]; let j = 0; const list = [0, 0];
    list[j++]++;
    b("twice-counted", { J: `${j}` });
};
