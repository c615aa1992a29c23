import * as aws from "@pulumi/aws";
import * as pulumi from "@pulumi/pulumi";

type Tags = Record<string, string>;
const config = new pulumi.Config();
const base: Tags = { Owner: "data", Environment: pulumi.getStack() };

const zones = [{ name: "raw", rank: 10 }, { name: "curated", rank: 2 }, { name: "export", rank: 5 }];
zones.sort((a, b) => a.rank - b.rank);
zones.forEach((zone, i) => new aws.s3.Bucket(zone.name, { tags: { ...base, Order: String(i + 1).padStart(2, "0") } }));

const stages = ["ingest", "clean", "publish"];
const last = stages.pop()!;
stages.unshift("land");
new aws.sqs.Queue("stages", { tags: { ...base, First: stages[0], Last: last, Count: `${stages.length}` } });

const extra: Tags = {};
for (const pair of config.require("extra").split(",")) {
    const [key, value = "none"] = pair.trim().split("=");
    if (!value) continue;
    extra[key] = value;
}
new aws.s3.Bucket("extra", { tags: { ...base, ...extra } });

new aws.s3.Bucket("retained", {
    tags: { ...base, Days: `${config.requireNumber("retention")}`, Pii: config.get("pii") ? "set" : "unset", Weeks: (30 / 7).toFixed(1) },
});

function* shards(count: number) {
    for (let i = 0; i < count; i++) yield { name: `shard-${i}`, tags: { ...base, Shard: `${i}` } };
}
for (const { name, tags } of shards(2)) new aws.sqs.Queue(name, { tags });

function classify(level: string): Tags {
    const tags: Tags = {};
    switch (level) {
        case "secret":
            tags.Audit = "yes";
        case "internal":
            tags.Encrypted = "yes";
            break;
        default:
            tags.Public = "yes";
    }
    return tags;
}
new aws.s3.Bucket("secret", { tags: classify("secret") });

let owner = "nobody";
search: for (const team of [["ops", "sre"], ["data", "ml"], ["web", "ml"]]) {
    for (const member of team) {
        if (member === "ml") {
            owner = team[0];
            break search;
        }
    }
}
new aws.s3.Bucket("models", { tags: { Owner: owner } });

const scrubbed: Tags = { ...base, "aws:internal": "x", Draft: "" };
for (const key in scrubbed) if (key.startsWith("aws:") || !scrubbed[key]) delete scrubbed[key];
new aws.s3.Bucket("scrubbed", { tags: scrubbed });

const overrides: Tags = { Owner: "" };
overrides.Owner ??= "fallback";
overrides.Team ||= "lake";
overrides.Backup &&= "daily";
new aws.s3.Bucket("assigned", { tags: overrides });

const replicas = ["a", "b", "c", "d"];
const removed = replicas.splice(1, 2);
new aws.sns.Topic("replicas", { tags: { Kept: replicas.join("+"), Removed: removed.reverse().join("+"), Head: removed[0] } });
