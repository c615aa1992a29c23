import * as aws from "@pulumi/aws";
import firstWave, { advance, once, wave } from "./state";

type Tags = Record<string, string>;
const queue = (name: string, tags: Tags) => new aws.sqs.Queue(name, { tags: { ...tags } });

queue(`wave-${wave}`, { Before: `${wave}`, Step: `${advance()}`, After: `${wave}`, First: `${firstWave}` });

const base: Tags = { Owner: "batch" };
const claim = (tags: Tags) => { tags.Claimed = "yes"; delete tags.Owner; return "night"; };
queue("claimed", { ...base, Shift: claim(base) });
queue("leftover", base);

let active: Tags = { Colour: "blue" };
const retired = active;
active.Successor = (active = { Colour: "green" }).Colour;
queue("retired", retired);
queue("active", active);

function checked(tags: Tags) {
  let result = { ...tags };
  try {
    if (!tags.Owner) throw Object.assign(new Error("no owner"), { code: "E_OWNER" });
    return result;
  } catch ({ code }: any) {
    return (result = { Owner: "triage", Reason: code });
  } finally {
    result.Checked = "yes";
    result = { Discarded: "yes" };
  }
}
queue("valid", checked({ Owner: "render" }));
queue("invalid", checked({ Team: "render" }));

const stamp = once((team: string): Tags => ({ Owner: team }));
stamp("video").Codec = "av1";
queue("audio", stamp("audio"));

function sized({ size = "small", spot }: { size?: string; spot?: boolean } = { size: "large", spot: true }, tags: Tags = { Size: size }) {
  if (spot) tags.Spot = "yes";
  return tags;
}
queue("sized-default", sized());
queue("sized-empty", sized({}));

const layers: Tags[] = [{ Owner: "org" }, { Team: "farm" }, { Owner: "farm" }];
layers.reduce((all, layer) => Object.assign(all, layer));
queue("org", layers[0]);

const template = { tags: { Owner: "farm" } as Tags };
const [shallow, deep] = [{ ...template }, structuredClone(template)];
shallow.tags.Gpu = "yes";
queue("deep", deep.tags);
new aws.autoscaling.Group("workers", {
  minSize: 0, maxSize: 4, availabilityZones: ["eu-west-1a"], launchTemplate: { name: "workers" },
  tags: [...Object.entries(template.tags), ["Owner", "spot"], ["Name", "workers"]]
    .filter(([key], at, all) => all.findIndex(([k]) => k === key) === at)
    .map(([key, value]) => ({ key, value, propagateAtLaunch: true })),
});

const seen: Tags = {};
["a", "b", "c"].some((pool) => { seen[`Tried-${pool}`] = "yes"; return pool === "b"; });
const notify = undefined as ((n: number) => void) | undefined;
notify?.(advance());
queue("probed", { ...seen, Wave: `${wave}` });
