import * as aws from "@pulumi/aws";
import * as pulumi from "@pulumi/pulumi";

const queue = (name: string, tags: any, opts?: pulumi.CustomResourceOptions) => new aws.sqs.Queue(name, { tags }, opts);
const one = pulumi.output(1);

const shared: any = { A: "1" };
queue("returned", one.apply(() => shared));
queue("chained", one.apply(() => shared).apply((t) => ({ ...t })));
one.apply(() => queue("inside", shared));
one.apply(() => queue("inside-copy", { ...shared }));
queue("then", Promise.resolve(shared).then((t) => ({ ...t })));
queue("secret", pulumi.secret(shared));
queue("declined", shared, { transformations: [() => undefined] });
queue("passed", shared, { transformations: [({ props, opts }) => ({ props: { ...props, delaySeconds: 1 }, opts })] });
queue("transformed", shared, { transforms: [({ props, opts }) => ({ props: { ...props, tags: { ...props.tags, T: "t" } }, opts })] });
shared.B = "2";
delete shared.A;

const list = [{ key: "A", value: "1", propagateAtLaunch: true }];
new aws.autoscaling.Group("group", { minSize: 0, maxSize: 1, tags: list });
list.push({ key: "B", value: "2", propagateAtLaunch: true });
list[0].value = "3";

queue("tags-all", {}, { transformations: [({ props, opts }) => ("tagsAll" in props ? { props: { ...props, tags: { All: "y" } }, opts } : undefined)] });
queue("keys", {}, { transformations: [({ props, opts }) => (Object.keys(props).includes("name") ? { props: { ...props, tags: { Named: "y" } }, opts } : undefined)] });

const filled: any = {};
(async () => { await null; filled.Late = "y"; })();
queue("async-copy", { ...filled });
const timer: any = { A: "1" };
setTimeout(() => { timer.B = "2"; }, 500);
queue("timer", timer);

const names = ["a", "b"];
const seen: string[] = [];
names.forEach((n) => { seen.push(n); names[1] = "z"; });
queue("changed-list", { Seen: seen.join("") });
const table = new Map([["a", "1"], ["b", "2"]]);
const walked: string[] = [];
for (const [k] of table) { walked.push(k); table.delete("b"); }
queue("changed-map", { Seen: walked.join("") });

let n = 0;
const counts: any = { k0: "", k1: "" };
counts[`k${n++}`] += "x";
queue("once", { ...counts, N: `${n}` });

const withSetter: any = { set team(v: string) { this.Team = v; } };
withSetter.team = "web";
queue("setter", { Team: withSetter.Team ?? "none" });

class Site extends pulumi.ComponentResource {
  tags: any = { A: "1" };
  constructor() { super("x:y:Site", "site"); queue("field", this.tags, { parent: this }); this.tags.B = "2"; }
}
new Site();
queue("owned", { Own: `${({ a: 1 } as any).toString !== undefined}`, Has: `${"tags" in { __proto__: { tags: 1 } }}` });
new aws.sqs.Queue("adopted", { tags: { A: "1" } }, { id: "existing" });
