import * as aws from "@pulumi/aws";
import * as pulumi from "@pulumi/pulumi";

type Tags = Record<string, string>;

async function ownerOf(service: string): Promise<string> {
    return service === "api" ? "backend" : "platform";
}

async function enrich(tags: Tags) {
    tags.Owner = await ownerOf("api");
}

function parse(text: string): Tags {
    try {
        return JSON.parse(text);
    } catch {
        return { Parsed: "no" };
    }
}

function checked(tags: Tags): Tags {
    if (!tags.Owner) throw new Error("no owner");
    return tags;
}

export = async () => {
    const forgotten: Tags = { App: "shop" };
    enrich(forgotten);
    new aws.s3.Bucket("copied-early", { tags: { ...forgotten } });

    const awaited: Tags = { App: "shop" };
    await enrich(awaited);
    new aws.s3.Bucket("awaited", { tags: { ...awaited } });

    const owners: Tags = {};
    ["api", "web"].forEach(async service => {
        owners[service] = await ownerOf(service);
    });
    new aws.s3.Bucket("for-each", { tags: { App: "shop", ...owners } });

    const shared: Tags = { App: "shop" };
    await Promise.all(["api", "web"].map(async service => {
        shared.Service = service;
        const owner = await ownerOf(service);
        new aws.sqs.Queue(service, { tags: { ...shared, Owner: owner } });
    }));

    new aws.s3.Bucket("parsed", { tags: parse("{not json") });

    let tags: Tags;
    try {
        tags = checked({ App: "shop" });
    } catch (error) {
        tags = { App: "shop", Owner: "unowned" };
    } finally {
        shared.Checked = "yes";
    }
    new aws.s3.Bucket("checked", { tags });

    const recovered = await Promise.reject(new Error("down")).catch(() => ({ Source: "cache" }));
    new aws.s3.Bucket("recovered", { tags: recovered });

    const applied: Tags = { App: "shop" };
    const key = new aws.kms.Key("key", { tags: { App: "shop" } });
    key.arn.apply(() => { applied.Encrypted = "yes"; });
    new aws.s3.Bucket("applied", { tags: { ...applied } });

    const lifted = pulumi.output({ App: "shop", Tier: "web" });
    new aws.s3.Bucket("lifted", { tags: pulumi.all([lifted, ownerOf("web")]).apply(([t, Owner]) => ({ ...t, Owner })) });

    const enabled = pulumi.output(false);
    new aws.s3.Bucket("truthy", { tags: { Backup: enabled ? "daily" : "none", Tier: lifted.Tier } });

    const timed: Tags = { App: "shop" };
    setTimeout(() => { timed.Late = "yes"; }, 0);
    new aws.s3.Bucket("timed", { tags: { ...timed } });

    const draft: Tags = { App: "shop" };
    const frozen = pulumi.output(draft);
    draft.Stage = "two";
    new aws.s3.Bucket("wrapped", { tags: frozen });
};
