import * as aws from "@pulumi/aws";
import * as pulumi from "@pulumi/pulumi";
const b = (name: string, tags: any, opts?: any) => new aws.s3.Bucket(name, { tags }, opts);
const isRelease = process.env.RELEASE === "1";

let sequence = 0;
const numbered = ({ props, opts }: any) => ({ props: { ...props, tags: { ...props.tags, N: `${++sequence}` } }, opts });
const shared: any = { A: "1" };
b("numbered", shared, { transforms: [numbered] });
shared.B = "2";

const kept: any = { A: "1" };
b("kept", kept, { transformations: [({ props, opts }: any) => ({ props: { ...props, forceDestroy: true }, opts })] });
kept.B = "2";

const emptied: any = { A: "1" };
b("emptied", emptied); delete emptied.A;

const defaults: any = { D: "1" };
const provider = new aws.Provider("p", { defaultTags: { tags: defaults } });
defaults.E = "2";
b("provided", {}, { provider });

const list: any[] = [{ key: "A", value: "1", propagateAtLaunch: true }];
new aws.autoscaling.Group("group", { minSize: 1, maxSize: 1, tags: list });
list.push({ key: "B", value: "2", propagateAtLaunch: true }); list[0].value = "3";

const deep: any = { A: "1" };
const out = pulumi.output({ a: { b: { c: { d: { e: deep } } } } });
b("deep", out.a.b.c.d.e); deep.B = "2";

class Tags { A = "1"; }
const instance: any = new Tags();
b("instance", pulumi.output(instance)); instance.B = "2";

const source = pulumi.output({ A: "1" } as any);
b("before-apply", source.apply(t => ({ ...t })));
source.apply(t => { t.B = "2"; });
b("after-apply", source);

const getter = { get A() { return stage; } };
let stage = "1";
b("getter", getter); stage = "2";

let step = "1";
const first = pulumi.output(1).apply(() => 1).apply(() => 1).apply(() => 1).apply(() => { step = "2"; });
b("two-callbacks", { S: pulumi.output(1).apply(() => step) });

const order: string[] = [];
async function record(name: string, waits: number) { for (let i = 0; i < waits; i++) await null; order.push(name); }
b("ordered", { O: Promise.all([record("slow", 3), record("fast", 1)]).then(() => order.join(" ")) });

const branchy: any = { A: "1" };
async function perhaps() { if (isRelease) await null; branchy.A = "2"; }
perhaps();
b("perhaps", { ...branchy });

const looped: any = { A: "1" };
for (const name of ["x", "y"]) { looped.Name = name; b(name, looped); }

const thrown: any = { A: "1" };
try { b("thrown", thrown); thrown.B = "2"; if (!isRelease) throw new Error(); thrown.C = "3"; } catch {}

class Part extends pulumi.ComponentResource {
    constructor(name: string, args: any) { super("x:y:Part", name, args); b(`${name}-child`, args.tags, { parent: this }); }
}
const parts: any = { A: "1" };
new Part("part", { tags: parts }); parts.B = "2";
