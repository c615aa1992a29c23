import * as aws from "@pulumi/aws";
import { blocks, cycle, leases, TagSet } from "./plan";

const vpc = new aws.ec2.Vpc("main", {
  cidrBlock: "10.8.0.0/16",
  tags: Object.fromEntries(new TagSet().put("owner", "core").put("legacy", "yes").put("legacy", "")),
});
const cidrs = blocks("10.8");
const zones = cycle(["a", "b"]);
tiers: for (const tier of ["public", "private", "spare"]) {
  for (let n = 0; n < 3; n++) {
    if (tier === "spare") break tiers;
    if (tier === "public" && n === 1) continue tiers;
    const cidr = cidrs.next(tier === "private" && n === 0 ? 2 : undefined).value as string;
    new aws.ec2.Subnet(`${tier}-${n}`, { vpcId: vpc.id, cidrBlock: cidr, tags: { Range: cidr, Zone: zones.next().value } });
  }
}

const shared = new Map([["Owner", "core"], ["Tier", "routing"]]).entries();
for (const name of ["inner", "outer"]) {
  new aws.ec2.RouteTable(name, { vpcId: vpc.id, tags: { Name: name, ...Object.fromEntries(shared) } });
}

const log: string[] = [];
const pool = leases(log);
const before = log.length;
const [first] = pool;
new aws.ec2.Eip("nat", { tags: { Lease: first, Left: `${[...pool].length}`, Log: `${before}:${log.join("+")}` } });

const needs: Record<string, string[]> = { web: ["api"], api: ["db", "web"], db: [] };
const reach = new Set(["web"]);
for (const name of reach) needs[name].forEach((other) => reach.add(other));
new aws.ec2.SecurityGroup("mesh", { vpcId: vpc.id, tags: { Reaches: [...reach].join(" ") } });

const slots = new Array(2).fill({ Owner: "core" });
slots[0].Primary = "true";
slots.forEach((tags, n) => new aws.ec2.Eip(`edge-${n}`, { tags: { ...tags } }));
new Array(2).map((_, n) => new aws.ec2.Eip(`reserve-${n}`, { tags: { Owner: "core" } }));

const ports = { 8443: "admin", default: "deny", 443: "https", "080": "old" };
const todo = ["tmp-a", "tmp-b", "keep"];
todo.forEach((name, at) => { if (name.startsWith("tmp")) todo.splice(at, 1); });
new aws.ec2.SecurityGroup("ports", { vpcId: vpc.id, tags: { Order: Object.values(ports).join(" "), Todo: todo.join(" ") } });
