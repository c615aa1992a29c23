import * as aws from "@pulumi/aws";
import { everyTenant, inScope, lookup, scopeTags } from "./directory";

export = async () => {
  inScope("billing", () => new aws.sqs.Queue("invoices", { tags: scopeTags() }));
  await inScope("support", async () => {
    new aws.sqs.Queue("tickets", { tags: scopeTags() });
    const { plan } = await lookup("birch");
    new aws.sqs.Queue("escalations", { tags: { ...scopeTags(), Plan: plan } });
  });

  const contacts: Record<string, string> = {};
  ["birch", "cedar"].forEach(async (id) => {
    contacts[`Contact-${id}`] = (await lookup(id)).contact ?? "nobody";
  });
  new aws.sns.Topic("announcements", { tags: { Owner: "success", ...contacts } });

  let seat = 0;
  await Promise.all(["birch", "cedar"].map(async (id) => {
    const ticket = ++seat;
    const tenant = await lookup(id);
    new aws.s3.Bucket(`${id}-uploads`, { tags: { Ticket: `${ticket}/${seat}`, Plan: tenant.plan } });
  }));
  new aws.sns.Topic("digest", { tags: { Owner: "success", ...contacts } });

  for await (const { id, contact } of everyTenant()) {
    new aws.cloudwatch.LogGroup(id, { tags: { Tenant: id, ...(contact && { Owner: contact }) } });
  }

  const settled = await Promise.allSettled([lookup("cedar"), lookup("dogwood")]);
  settled.forEach((r, i) => new aws.sqs.Queue(`import-${i}`, {
    tags: r.status === "fulfilled" ? { Tenant: r.value.id } : { Quarantine: r.reason.name },
  }));

  async function eager(id: string) { try { return await lookup(id); } catch { return { plan: "trial" }; } }
  async function lazy(id: string) { try { return lookup(id); } catch { return { plan: "trial" }; } }
  new aws.sns.Topic("signup", { tags: { Plan: (await eager("elm")).plan } });
  new aws.sns.Topic("renewal", { tags: lazy("elm").then((t) => ({ Plan: t.plan }), () => ({ Review: "manual" })) });

  const pending = lookup("birch");
  new aws.sqs.Queue("exports", { tags: { Owner: "data", ...(pending as any) } });
  const paying = ["birch", "cedar"].filter(async (id) => (await lookup(id)).plan !== "free");
  new aws.sqs.Queue("metering", { tags: { Tenants: paying.join(" ") } });
  return { seat };
};
