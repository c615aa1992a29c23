import * as aws from "@pulumi/aws";
import * as pulumi from "@pulumi/pulumi";

const config = new pulumi.Config();
const [stage, ticket = "none"] = pulumi.getStack().split("-");
const { tier = "standard", contacts: [lead = "rota", deputy = lead], tags: given } = config.requireObject<any>("service");

new aws.s3.Bucket("site", {
  tags: { ...(config.get("public") && { Exposure: "public" }), Public: `${config.getBoolean("public")}`, Stage: stage, Ticket: ticket },
});
new aws.cloudwatch.LogGroup("logs", {
  tags: { Or: `${config.getNumber("retention") || 30}`, Nullish: `${config.getNumber("retention") ?? 30}`, Next: config.require("retention") + 1, Owner: config.get("owner") ?? "unowned" },
});
given.Touched = "yes";
new aws.sqs.Queue("fresh", { tags: { ...config.requireObject<any>("service").tags, Tier: tier, Deputy: deputy } });
new aws.sqs.Queue("overridden", { tags: { ...given, ...config.getObject<object>("overrides") } });
new aws.sns.Topic("extra", {
  tags: config.require("extra").split(",").map((p) => p.split("=")).reduce((all, [k, ...v]) => ({ ...all, [k.trim()]: v.join("=").trimStart() }), {}),
});

function center() {
  try { return { Center: `${new pulumi.Config("finance").requireNumber("center", { min: 10 })}` }; }
  catch { return { Unbilled: "true" }; }
}
new aws.sns.Topic("billing", { tags: center() });

const controls: Record<string, string> = {};
switch (stage) {
  case "prod": controls.Backup = "hourly";
  default: controls.Monitored = "yes";
  case "dev": controls.Backup ||= "none"; break;
  case "sandbox": controls.Expires = "7d";
}
new aws.sqs.Queue("controls", { tags: controls });
