import * as aws from "@pulumi/aws";
import * as pulumi from "@pulumi/pulumi";

type Tags = Record<string, string>;
const config = new pulumi.Config();
const common = pulumi.output<Tags>({ Owner: "release", Stage: pulumi.getStack() });
const artifacts = new aws.s3.Bucket("artifacts", { tags: common });

new aws.sqs.Queue("builds", { tags: common.apply((t) => ({ ...t, Source: "git" })) });
new aws.sqs.Queue("lifted", { tags: { Owner: common.Owner, Team: common.Team, Bucket: artifacts.arn } });
new aws.sqs.Queue("fallback", { tags: { Team: common.Team ?? "platform", Owner: common.Owner || "nobody" } });

const frozen = pulumi.output(config.getBoolean("frozen") ?? false);
new aws.sns.Topic("gate", { tags: frozen ? { Freeze: "on" } : { Deploys: "open" } });
new aws.sns.Topic("gate-applied", { tags: frozen.apply((f): Tags => (f ? { Freeze: "on" } : { Deploys: "open" })) });

const draft: Tags = { Owner: "release" };
const snapshot = pulumi.output(draft);
const promised = Promise.resolve(draft);
draft.Channel = "beta";
new aws.sqs.Queue("snapshot", { tags: snapshot });
new aws.sqs.Queue("promised", { tags: promised });

let channel = "canary";
const byChannel = common.apply((t) => ({ ...t, Channel: channel }));
const text = pulumi.interpolate`${common.Owner}-${channel}-${[1, 2].length}`;
channel = "stable";
new aws.cloudwatch.LogGroup("rollout", { tags: byChannel });
new aws.cloudwatch.LogGroup("notes", { tags: { Name: text, Path: pulumi.concat("/", common.Stage, "/", channel) } });

let approver = "unassigned";
config.requireSecret("approver").apply((who) => { approver = who; });
new aws.sns.Topic("approvals", { tags: { Approver: approver } });

new aws.ecr.Repository("images", {
  tags: pulumi.all({ inherited: artifacts.tags, limits: { keep: pulumi.output(30) } })
    .apply(({ inherited, limits }) => pulumi.output({ ...inherited, Keep: pulumi.interpolate`${limits.keep}d` })),
});

const ledger = pulumi.output<Tags>({ Owner: "audit" });
const signed = ledger.apply((t) => Object.assign(t, { Signed: "yes" }));
new aws.sqs.Queue("signed", { tags: signed });
new aws.sqs.Queue("unsigned", { tags: ledger });
new aws.sqs.Queue("decoded", { tags: pulumi.jsonParse(pulumi.jsonStringify({ Owner: common.Owner, Skip: undefined, Tries: 3 })) });
