import * as aws from "@pulumi/aws";
import { Backed, Contact, Criticality, Handling, managed, Premium, Profile } from "./model";

const checkout = new Premium("checkout");
new aws.sqs.Queue("orders", { tags: checkout.initial });
new aws.sqs.Queue("payments", { tags: checkout.describe() });
new aws.sqs.Queue("refunds", { tags: { ...Premium.tags(), Profile: `${new Profile(undefined)}` } });
new aws.s3.Bucket("receipts", { tags: new (Backed(Premium))("books").initial });

const contact = Object.assign(new Contact(), { Owner: "  Search " });
new aws.sns.Topic("spread", { tags: { ...contact } as any });
const { Owner, ...others } = contact;
new aws.sns.Topic("picked", { tags: { Team: Owner, ...others } });

class Jobs {
  queue = "batch";
  @managed tags(name: string) { return { Name: name, Queue: this.queue }; }
  bound = () => ({ Queue: this.queue });
  loose() { return { Queue: this.queue }; }
}
const jobs = new Jobs();
new aws.sqs.Queue("nightly", { tags: jobs.tags("nightly") });
const urgent = { queue: "urgent", bound: jobs.bound, loose: jobs.loose };
new aws.sqs.Queue("bound", { tags: urgent.bound() });
new aws.sqs.Queue("loose", { tags: urgent.loose() });

const level = Criticality.Low as Criticality;
new aws.cloudwatch.LogGroup("levels", {
  tags: { ...(level ? { Criticality: Criticality[level] } : {}), Top: `${Criticality.High}`, Known: Object.keys(Criticality).join(" ") },
});
const data = Handling.Pii | Handling.Card;
new aws.s3.Bucket("vault", { tags: { Regulated: String(!!(data & Handling.Regulated)), Class: Handling[data] ?? "mixed" } });

let next = 100;
const numbered = { Owner: "catalog", get Asset() { return `A${next++}`; } };
const copy = { ...numbered };
new aws.sns.Topic("asset-a", { tags: { ...numbered } });
new aws.sns.Topic("asset-b", { tags: copy });
const owners = new Proxy<Record<string, string>>({ web: "frontend" }, { get: (t, k: string) => t[k] ?? `team-${k}` });
new aws.sns.Topic("routed", { tags: { Web: owners.web, Api: owners.api, ...owners } });
