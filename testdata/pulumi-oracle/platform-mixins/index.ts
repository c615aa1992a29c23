import * as aws from "@pulumi/aws";
import * as pulumi from "@pulumi/pulumi";
import { Cost, current, memoize, Tags, TagSet, withTags } from "./tags";

withTags({ Team: "search" }, () => new aws.s3.Bucket("scoped", { tags: current }));
new aws.s3.Bucket("unscoped", { tags: current });

new aws.s3.Bucket("tiered", { tags: { Tier: Cost.Tier[Cost.Tier.Premium], Level: `${Cost.Tier.Premium}`, CostCenter: Cost.center } });

const set = new TagSet();
set.owner = "SRE";
new aws.s3.Bucket("setter", { tags: set.values });

const forTeam = memoize<Tags>(Team => ({ Team }));
forTeam("ads").Budget = "high";
new aws.s3.Bucket("memoized", { tags: { ...forTeam("ads") } });

class Service extends pulumi.ComponentResource {
    protected tier = "standard";
    constructor(name: string) {
        super("acme:index:Service", name);
        new aws.sqs.Queue(`${name}-jobs`, { tags: this.tags() }, { parent: this });
    }
    protected tags(): Tags {
        return { Tier: this.tier, Kind: this.constructor.name };
    }
}
class Critical extends Service {
    protected tier = "critical";
}
new Critical("billing");

const Audited = <T extends new (...args: any[]) => any>(Base: T) => class extends Base {
    tags() {
        return { ...super.tags(), Audited: "yes" };
    }
};
class Plain {
    tags(): Tags {
        return { Owner: "core" };
    }
}
new aws.s3.Bucket("mixed", { tags: new (Audited(Plain))().tags() });

class OwnedBucket extends aws.s3.Bucket {
    constructor(name: string, args: aws.s3.BucketArgs = {}) {
        super(name, { ...args, tags: { Owner: "storage", ...args.tags } });
    }
}
new OwnedBucket("subclassed", { tags: { App: "files" } });

const inherited = Object.create({ Owner: "proto" });
inherited.App = "child";
new aws.s3.Bucket("inherited", { tags: { ...inherited } });

const defined: Tags = { App: "hidden" };
Object.defineProperty(defined, "Owner", { value: "defined", enumerable: true });
Reflect.deleteProperty(defined, "App");
new aws.s3.Bucket("defined", { tags: defined });

function stamped(_: object, __: string, method: PropertyDescriptor) {
    const inner = method.value;
    method.value = () => ({ ...inner(), Stamped: "yes" });
}
class Defaults {
    static count = 0;
    static {
        Defaults.count = 4;
    }
    @stamped
    static tags(): Tags {
        return { Owner: "defaults" };
    }
}
new aws.s3.Bucket("decorated", { tags: Defaults.tags() });
new aws.s3.Bucket("counted", { tags: { Before: `${Defaults.count++}`, After: `${++Defaults.count}` } });

function tagged(this: Tags, role: string, size = role.length): Tags {
    return { ...this, Role: role, Size: `${size}` };
}
new aws.s3.Bucket("bound", { tags: tagged.bind({ Owner: "bound" }, "cache")() });
