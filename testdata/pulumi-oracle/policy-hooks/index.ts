import * as aws from "@pulumi/aws";
import * as pulumi from "@pulumi/pulumi";
import { install, policy, rename } from "./policy";

const old = new pulumi.ComponentResource("shop:index:Legacy", "old");
install();
new aws.sqs.Queue("adopted", { tags: { Name: "adopted" } }, { parent: old });
new aws.sqs.Queue("intake");
new aws.s3.Bucket("intake");
policy.owner = "fulfilment";
policy.exempt.add("scratch").add("intake");
new aws.sqs.Queue("scratch");
new aws.sqs.Queue("cleared", { tags: { Owner: undefined as any } });
new aws.sqs.Queue("renamed", { tags: { team: "packing" } }, { transformations: [rename("team", "Team"), rename("Team", "Owner")] });
new aws.sqs.Queue("reversed", { tags: { team: "packing" } }, { transformations: [rename("Team", "Owner"), rename("team", "Team")] });

const hooks = [rename("env", "Environment")];
const depot = new pulumi.ComponentResource("shop:index:Depot", "depot", {}, { transformations: hooks });
hooks.push(rename("app", "Application"));
new aws.sns.Topic("depot", { tags: { env: "prod", app: "depot" } }, { parent: depot });

const base: pulumi.CustomResourceOptions = { transformations: [rename("a", "A")] };
const extra: pulumi.CustomResourceOptions = { transformations: [rename("b", "B")] };
new aws.cloudwatch.LogGroup("merged", { tags: { a: "1", b: "2" } }, pulumi.mergeOptions(base, extra));
new aws.cloudwatch.LogGroup("spread", { tags: { a: "1", b: "2" } }, { ...base, ...extra });

new aws.cloudwatch.LogGroup("resolved", { tags: { Class: pulumi.output("secret") } }, {
  transformations: [({ props, opts }) => ({ props: { ...props, tags: { ...props.tags, Early: `${props.tags.Class === "secret"}` } }, opts })],
  transforms: [({ props, opts }) => ({ props: { ...props, tags: { ...props.tags, Keys: Object.keys(props.tags).join(" ") } }, opts })],
});
new aws.cloudwatch.LogGroup("dropped", { tags: { Owner: "logs" } }, {
  transforms: [({ props }) => { props.tags.Reviewed = "yes"; return undefined; }],
});
new aws.cloudwatch.LogGroup("in-place", {}, {
  transformations: [({ props }) => { (props.tags ??= {}).Reviewed = "yes"; return undefined; }],
});
class DeadLetters extends aws.sqs.Queue {
  constructor(name: string, args: aws.sqs.QueueArgs = {}) { super(`${name}-dlq`, { tags: { Role: "dlq" }, ...args }); }
}
new DeadLetters("mail", { tags: { Source: "mail" } });
