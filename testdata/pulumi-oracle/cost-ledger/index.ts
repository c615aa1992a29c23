import * as aws from "@pulumi/aws";
import * as pulumi from "@pulumi/pulumi";

type Tags = Record<string, string>;
const ledger: Record<string, string> = { "200": "sales", "31": "ops", main: "core" };
new aws.s3.Bucket("first-center", { tags: { CostCenter: Object.keys(ledger)[0], Sorted: [200, 31, 4].sort().join("-") } });

const kebab = (text: string) => text.replace(/([a-z])([A-Z])/g, "$1-$2").toLowerCase();
const rename = (tags: Tags) => Object.fromEntries(Object.entries(tags).map(([k, v]) => [`acme:${kebab(k)}`, v]));
new aws.s3.Bucket("renamed", { tags: rename({ CostCenter: "31", DataOwner: "ops" }) });

new aws.s3.Bucket("replaced", {
    tags: { Once: "a.b.c".replace(".", "-"), Marked: "v1".replace(/\d/, "[$&]"), Short: "a:b:c".split(":", 2).join("/"), Tail: "ledger".substring(4, 1) },
});

const { team = "unknown", region } = /^(?<team>\w+)-(?<region>.+)$/.exec("fin-eu-west")?.groups ?? {};
new aws.s3.Bucket("matched", { tags: { Team: team, Region: region } });

const budget: any = "10";
new aws.s3.Bucket("coerced", {
    tags: { Sum: budget + 5, Loose: budget == 10 ? "yes" : "no", Less: budget < "9" ? "yes" : "no", List: `${["a", ["b", "c"]]}`, Empty: [] ? "yes" : "no" },
});

new aws.s3.Bucket("filtered", {
    tags: JSON.parse(JSON.stringify({ Owner: "fin", Secret: "x" }, (key, value) => (key === "Secret" ? undefined : value))),
});

const rows: Tags[] = new Array(2).fill({ Owner: "fin" });
rows[0].Primary = "yes";
new aws.s3.Bucket("filled", { tags: { ...rows[1] } });

const makers: (() => Tags)[] = [];
for (var i = 0; i < 2; i++) makers.push(() => ({ Index: `${i}` }));
new aws.s3.Bucket("var-captured", { tags: makers[0]() });
const lets: (() => Tags)[] = [];
for (let j = 0; j < 2; j++) lets.push(() => ({ Index: `${j}` }));
new aws.s3.Bucket("let-captured", { tags: lets[0]() });

const pending = ["root"];
const seen: Tags = {};
for (const unit of pending) {
    seen[unit] = "yes";
    if (unit === "root") pending.push("leaf");
}
new aws.s3.Bucket("walked", { tags: seen });

const args = { tags: { Owner: "first" } as Tags };
new aws.sqs.Queue("args-first", args);
args.tags = { Owner: "second" };
new aws.sqs.Queue("args-second", args);

const trimmed = ["a", "b", "c"];
trimmed.length = 1;
let left = "x", right = "y";
[left, right] = [right, left];
new aws.s3.Bucket("swapped", { tags: { Left: left, Right: right, Kept: trimmed.join("") } });

const found: Tags = {};
["a", "b", "c"].some(unit => {
    found[unit] = "seen";
    return unit === "b";
});
new aws.s3.Bucket("stopped", { tags: found });

new aws.s3.Bucket("erased", { tags: { ...{ Owner: "fin", Team: "x" }, ...{ Team: undefined as any }, Stack: pulumi.getStack().at(-1)! } });
