import * as aws from "@pulumi/aws";
import * as gcp from "@pulumi/gcp";
import * as pulumi from "@pulumi/pulumi";

const cache: Record<string, aws.Provider> = {};
const providerFor = (region: aws.Region, team: string) =>
  (cache[region] ??= new aws.Provider(region, { region, defaultTags: { tags: { Owner: team, Region: region } } }));

new aws.sqs.Queue("search", {}, { provider: providerFor("us-east-1", "search") });
new aws.sqs.Queue("ads", {}, { provider: providerFor("us-east-1", "ads") });
new aws.sqs.Queue("missed", {}, { provider: cache["ap-south-1"] });
new aws.sqs.Queue("blanked", { tags: { Owner: "", Region: undefined as any } }, { provider: providerFor("us-west-2", "ads") });

const defaults = { tags: { Owner: "recovery" } as Record<string, string> };
const standby = new aws.Provider("standby", { region: "eu-north-1", defaultTags: defaults });
defaults.tags.Drill = "quarterly";
new aws.s3.Bucket("replica", {}, { provider: standby });

const computed = new aws.Provider("computed", {
  region: "eu-west-3",
  defaultTags: pulumi.output(pulumi.getStack()).apply((stack) => ({ tags: { Stage: stack.toUpperCase() } })),
});
class Cell extends pulumi.ComponentResource {
  constructor(name: string, opts: pulumi.ComponentResourceOptions = {}) {
    super("geo:index:Cell", name, {}, opts);
    const inbox = new aws.sqs.Queue(`${name}-inbox`, {}, { parent: this, provider: standby });
    new aws.sns.Topic(`${name}-alarm`, {}, { parent: inbox });
    new aws.sns.Topic(`${name}-feed`, {}, { parent: this, ...opts });
  }
}
const estate = new pulumi.ComponentResource("geo:index:Estate", "estate", {}, { providers: [standby, computed] });
new Cell("paris", { parent: estate });

new aws.sqs.Queue("reset", {}, pulumi.mergeOptions({ provider: standby }, { provider: undefined }));
new aws.sqs.Queue("borrowed", {}, { provider: estate.getProvider("aws:sqs/queue:Queue") });
new aws.sqs.Queue("depends", {}, { dependsOn: [standby] });

const google = new gcp.Provider("analytics", { project: "geo", defaultLabels: { owner: "analytics" } });
const lake = new gcp.storage.Bucket("lake", { location: "EU", labels: { zone: "raw" } }, { provider: google });
new aws.s3.Bucket("lake-mirror", { tags: lake.labels.apply((l) => ({ ...l })) }, { parent: lake });
new gcp.pubsub.Topic("lake-changes", {}, { parent: lake });
