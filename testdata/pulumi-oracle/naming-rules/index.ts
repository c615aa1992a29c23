import * as aws from "@pulumi/aws";
import * as gcp from "@pulumi/gcp";

const queue = (name: string, tags: Record<string, string>) => new aws.sqs.Queue(name, { tags });
const snake = (s: string) => s.replace(/([a-z\d])([A-Z])|([A-Z])(?=[A-Z][a-z])/g, (_, a, b, c) => (c ? `${c}_` : `${a}_${b}`)).toLowerCase();
const slug = (s: string) => s.normalize("NFD").replace(/\p{M}/gu, "").replace(/\W+/g, "-").replace(/^-|-$/g, "").toLowerCase();
const source = { CostCenter: "R&D / Zürich", HTTPTier: "Édge ", costCenter: "Straße 7" };
new gcp.pubsub.Topic("events", { labels: Object.fromEntries(Object.entries(source).map(([k, v]) => [snake(k), slug(v)])) });

const reserved = /^internal:/g;
queue("filtered", Object.fromEntries(["internal:a", "internal:b", "Owner", "internal:c"].filter((k) => !reserved.test(k)).map((k) => [k, "x"])));
queue("replaced", { Once: "eu.west.1".replace(".", "-"), All: "eu.west.1".replaceAll(".", "-"), Price: "cost-N".replace("N", "$&-$&"), Swap: "web-prod".replace(/(?<app>\w+)-(?<env>\w+)/, "$<env>/$1x") });

const [key, value] = "Query=a=b".split("=", 2);
queue("split", { [key]: value, Parts: "a1b22c".split(/(\d+)/).join("_"), Empty: `${"".split(",").length}` });
queue("parsed", Object.fromEntries([..."owner:web; tier:2;bad;owner:api".matchAll(/(?<k>\w+):(?<v>[^;]+)/g)].map(({ groups }) => [groups!.k, groups!.v])));

const days = [30, 7, 365];
const sorted = days.sort();
queue("retention", { Shortest: `${sorted[0]}`, Last: `${days.at(-1)}`, Numeric: [...days].sort((a, b) => a - b).join(" ") });
const teams = ["beta", "Alpha", "alpha", "Zeta", "_ops", "node10", "node9"];
queue("teams", { Plain: [...teams].sort().join(" "), Locale: [...teams].sort((a, b) => a.localeCompare(b, "en", { numeric: true })).join(" ") });
queue("collated", { Owner: ["Web", "api"].sort((a, b) => a.localeCompare(b))[0] });

queue("budget", { Sum: `${0.1 + 0.2}`, Fixed: (1.005).toFixed(2), Half: (2.5).toFixed(0), Round: `${Math.round(-2.5)}`, Mod: `${-7 % 3}`, Tiny: `${1e-7}`, Bytes: `${2 ** 70}` });
queue("versions", { Parsed: ["10", "10", "10"].map(parseInt).join(" "), Newer: `${"1.10" > "1.9"}`, Major: `${parseFloat("1.10.2")}`, Next: "1" + 2 + 3 });

const hash = (s: string) => ([...s].reduce((h, c) => ((h << 5) - h + c.charCodeAt(0)) | 0, 0) >>> 0).toString(36);
queue("hashed", { Suffix: hash("customer-notifications-prod"), Slot: "7".padStart(4, "01"), Cut: "platform".substring(5, 2), Tail: "platform".slice(-0), Width: `${"ok🚀".length}` });

const wire = JSON.stringify({ Owner: "web", Token: "omit", Ratio: NaN, Since: new Date(Date.UTC(2024, 1, 30)), Gone: undefined }, (k, v) => (k === "Token" ? undefined : v));
queue("round-trip", JSON.parse(wire, (_k, v) => (v === null ? "n/a" : v)));
queue("allow-list", JSON.parse(JSON.stringify({ Owner: "web", Debug: "1", Tier: "2" }, ["Tier", "Owner"])));
const upper = (parts: TemplateStringsArray, ...values: string[]) => parts.reduce((out, part, n) => out + values[n - 1].toUpperCase() + part);
queue("templated", { Name: upper`svc-${"mail"}-${"eu"}`, Holes: ["a", null, undefined, ["b", "c"]].flat().join("/"), Url: encodeURIComponent("a b/c!") });
