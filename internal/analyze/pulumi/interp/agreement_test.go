package interp_test

import (
	"strings"
	"testing"

	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/programtest"
)

// sameProgram is one program in each language that can express it.
type sameProgram struct {
	name, want         string
	ts, py, golang, ya string
}

func (p sameProgram) bodies() map[programtest.Language]string {
	return map[programtest.Language]string{
		programtest.TypeScript: p.ts, programtest.Python: p.py, programtest.Go: p.golang, programtest.YAML: p.ya,
	}
}

func checkPrograms(t *testing.T, programs []sameProgram) {
	for _, p := range programs {
		for language, body := range p.bodies() {
			if body == "" {
				continue
			}
			t.Run(p.name+"/"+language.Runtime, func(t *testing.T) {
				clean := language.Program(body)[language.File]
				for _, text := range []string{clean, strings.ReplaceAll(clean, "\n", "\r\n")} {
					run := programtest.Run(programtest.Files{language.File: text}, language.Runtime, ".")
					if got := run.Tags(); got != p.want || len(run.Skipped) > 0 {
						t.Fatalf("got  %s\nwant %s\nskipped %v", got, p.want, run.Skipped)
					}
				}
			})
		}
	}
}

var followed = []sameProgram{
	{
		name: "a provider's settings", want: "b {Profile=? Region=eu-west-1}",
		ts: "new aws.s3.Bucket('b', { tags: { Region: aws.config.region, Profile: aws.config.profile } });",
		py: `aws.s3.Bucket("b", tags={"Region": aws.config.region, "Profile": aws.config.profile})`,
	},
	{
		name: "Python's special methods", want: "a {A=1}; b {B=2}; c {C=3}; d {D=4}; e {E=5 F=6}; f {G=7}",
		py: `from dataclasses import dataclass
class Shared:
    only, tags = None, {}
    def __new__(cls):
        if cls.only is None:
            cls.only = super().__new__(cls)
        return cls.only
Shared().tags = {"A": "1"}
aws.s3.Bucket("a", tags=Shared().tags)
class Loose:
    tags = {}
    def __init__(self, **given): self.__dict__.update(given)
    def __call__(self): return {"D": "4"}
    def __or__(self, more): return {"E": "5", **more}
aws.s3.Bucket("b", tags=Loose(tags={"B": "2"}).tags)
@dataclass(frozen=True)
class Frozen:
    tags: dict = None
    def __post_init__(self): object.__setattr__(self, "tags", {"C": "3"})
aws.s3.Bucket("c", tags=Frozen().tags)
aws.s3.Bucket("d", tags=Loose()())
aws.s3.Bucket("e", tags=Loose() | {"F": "6"})
aws.s3.Bucket("f", **vars(aws.s3.BucketArgs(tags={"G": "7"})))`,
	},
	{
		name: "what a pydantic model dumps", want: "b {Cost-Centre=7 Extra=x Stage=dev}",
		py: `from pydantic import BaseModel, ConfigDict, Field, computed_field
class Tags(BaseModel):
    model_config = ConfigDict(extra="allow")
    cost: str = Field("7", serialization_alias="Cost-Centre")
    @computed_field
    def Stage(self): return pulumi.get_stack()
aws.s3.Bucket("b", tags=Tags(Extra="x").model_dump(by_alias=True))`,
	},
	{
		name: "static blocks, and a component's initialize", want: "b {A=1 Last=z}",
		ts: `class Defaults { static tags = {}; static { this.tags = { A: "1" }; } }
class Store extends pulumi.ComponentResource {
  constructor(args) { super("shop:index:Store", "s", args); }
  async initialize(args) { new aws.s3.Bucket("b", { tags: { ...args.tags, Last: ["y", "z"].at(-1) } }); }
}
new Store({ tags: Defaults.tags });`,
	},
	{
		name: "the first setting that is given", want: "b {Team=search}",
		golang: `s3.NewBucket(ctx, "b", &s3.BucketArgs{Tags: pulumi.StringMap{"Team": pulumi.String(cmp.Or("", config.Get(ctx, "team"), "none"))}})`,
	},
	{
		name: "the members of enums", want: "b {Auto=web_tier Kind=low Name=DEV Printed=dev Unprinted=?}",
		py: `from enum import Enum, StrEnum, auto
class Stage(str, Enum):
    DEV = "dev"
    PROD = "prod"
    def __str__(self): return self.value
    @property
    def kind(self): return "high" if self == Stage.PROD else "low"
class Tier(StrEnum):
    WEB_TIER = auto()
class Size(Enum):
    SMALL = "s"
stage = Stage(pulumi.get_stack())
aws.s3.Bucket("b", tags={"Auto": Tier.WEB_TIER, "Kind": stage.kind, "Name": stage.name, "Printed": f"{stage}", "Unprinted": f"{Size.SMALL}"})`,
	},
	{
		name: "type syntax that the grammar lacks", want: "b {Team=a}",
		ts: `export type * from "./types";
export type * as shapes from "./shapes"
export { default as data } from "./data.json" with { type: "json" };
interface Box { items: import("./types").Item[] }
function unused() { return load<typeof import("./types")>() ?? sql<{ id: string }[]>` + "`select 1`" + `; }
new aws.s3.Bucket('b', { tags: { Team: "a" } });`,
	},
	{
		name: "literals and templates", want: "b {Größe=é\n Name=shop-dev cost_center=7}",
		ts:     "new aws.s3.Bucket('b', { tags: { 'Größe': '\\u00e9\\n', Name: `${pulumi.getProject()}-${pulumi.getStack()}`, cost_center: '' + 7 } as Tags });",
		py:     `aws.s3.Bucket("b", tags={"Größe": "\u00e9\n", "Name": f"{pulumi.get_project()}-" "%s" % pulumi.get_stack(), "cost_center": str(7)})`,
		golang: `s3.NewBucket(ctx, "b", &s3.BucketArgs{Tags: pulumi.StringMap{"Größe": pulumi.String("é\n"), "Name": pulumi.Sprintf("%s-%s", ctx.Project(), ctx.Stack()), "cost_center": pulumi.String(fmt.Sprint(7))}})`,
		ya:     "resources:\n  b:\n    type: aws:s3:Bucket\n    properties:\n      tags: {Größe: \"é\\n\", Name: '${pulumi.project}-${pulumi.stack}', cost_center: 7}",
	},
	{
		name: "settings and their defaults", want: "a {Key=secret Maybe=? Region=eu-west-1 Team=search Tier=low}; b {cost_center=42}",
		ts: `new aws.s3.Bucket("a", { tags: { Team: config.require("team"), Tier: config.get("tier") ?? "low", Maybe: config.get("maybe") || "x",
  Key: config.requireSecret("team"), Gone: config.get("gone"), Region: new pulumi.Config("aws").get("region") } });
new aws.s3.Bucket("b", { tags: config.requireObject<Tags>("tags") });`,
		py: `aws.s3.Bucket("a", tags=dict(Team=config.require("team"), Tier=config.get("tier", "low"), Maybe=config.get("maybe") or "x",
  Key=config.require("password"), Region=pulumi.Config("aws").get("region")))
aws.s3.Bucket(resource_name="b", tags=config.get_object("tags") or {})`,
		golang: `cfg := config.New(ctx, "")
tier, err := cfg.Try("tier")
if err != nil { tier = "low" }
s3.NewBucket(ctx, "a", &s3.BucketArgs{Tags: pulumi.StringMap{"Team": pulumi.String(cfg.Require("team")), "Tier": pulumi.String(tier),
  "Maybe": pulumi.String(cfg.Get("maybe")), "Key": cfg.RequireSecret("team"), "Region": pulumi.String(config.Get(ctx, "aws:region"))}})
var tags map[string]string
cfg.RequireObject("tags", &tags)
s3.NewBucket(ctx, "b", &s3.BucketArgs{Tags: pulumi.ToStringMap(tags)})`,
		ya: `config:
  team: {type: string, default: other}
  tier: {default: low}
  maybe: {default: x}
resources:
  a:
    type: aws:s3/bucket:Bucket
    properties:
      tags: {Team: "${team}", Tier: "${tier}", Maybe: "${maybe}", Key: "${password}", Region: "${aws:region}"}
  b:
    type: aws:s3:Bucket
    properties:
      tags: ${tags}`,
	},
	{
		name: "helpers, merges and later changes", want: "b {A=1 B=two C=3 Env=prod}",
		ts: `const base = { A: "1", B: "2", Old: "x" };
const tags = Object.assign(make({ B: "two" }), { C: "3" });
delete tags.Old;
new aws.s3.Bucket("b", { tags });
function make(extra: Tags, { env = "prod" } = {}) { return { ...base, ...extra, Env: env }; }`,
		py: `base = {"A": "1", "B": "2", "Old": "x"}
def make(*, env="prod", **extra):
    return {**base, **extra} | {"Env": env}
tags = make(B="two")
tags.update(C="3")
tags.setdefault("A", "no")
del tags["Old"]
aws.s3.Bucket("b", **{"tags": tags})`,
		golang: `tags := make2(map[string]string{"B": "two"}, map[string]string{"C": "3"})
delete(tags, "Old")
s3.NewBucket(ctx, "b", &s3.BucketArgs{Tags: pulumi.ToStringMap(tags)})
---
var base = map[string]string{"A": one, "B": "2", "Old": "x"}
const one = "1"
func make2(extras ...map[string]string) (all map[string]string) {
	all = maps.Clone(base)
	for _, extra := range extras { for k, v := range extra { all[k] = v } }
	all["Env"] = strings.ToLower("PROD")
	return
}`,
		ya: `resources:
  b:
    type: aws:s3:Bucket
    properties:
      tags: ${all}
variables:
  base: &base {A: "1", B: "2"}
  all:
    <<: *base
    B: {fn::select: [1, [one, two]]}
    C: "3"
    Env: {fn::join: ["", [pr, od]]}`,
	},
	{
		name: "loops over known values", want: "a-0 {X=1}; c-2 {X=1}; n0 none; n1 none",
		ts: `const tags = Object.fromEntries(Object.entries({ x: "1", y: "" }).filter(([, v]) => v).map(([k, v]) => [k.toUpperCase(), v]));
["a", "b", "c"].forEach((name, i) => { if (name === "b") return; new aws.s3.Bucket(name + "-" + i, { tags }); });
for (let i = 0; ; i++) { if (i >= config.requireNumber("size")) break; new aws.s3.Bucket("n" + i); }`,
		py: `tags = {k.upper(): v for k, v in {"x": "1", "y": ""}.items() if v}
for i, name in enumerate("a,b,c".split(",")):
    if name == "b":
        continue
    aws.s3.Bucket("{}-{n}".format(name, n=i), tags=tags)
[aws.s3.Bucket(f"n{i}") for i in range(config.require_int("size"))]`,
		golang: `for i, name := range []string{"a", "b", "c"} {
	switch name { case "b", "z": continue }
	if _, err := s3.NewBucket(ctx, fmt.Sprintf("%s-%d", name, i), &s3.BucketArgs{Tags: pulumi.StringMap{"X": pulumi.String("1")}}); err != nil { return err }
}
for i := 0; i < config.RequireInt(ctx, "size"); i++ { s3.NewBucket(ctx, fmt.Sprintf("n%d", i), nil) }`,
	},
	{
		name: "classes that carry and add tags", want: "b {Managed=yes Name=web Team=x}",
		ts: `class Base { protected extra = { Managed: "yes" }; constructor(readonly own: Tags) {} get tags() { return { ...this.own, ...this.extra }; } }
class Web extends Base { static label = "web"; constructor(own: Tags) { super({ ...own, Name: Web.label }); } }
new aws.s3.Bucket("b", { tags: new Web({ Team: "x" }).tags });`,
		py: `from enum import StrEnum
from pydantic import BaseModel, Field, field_validator
class Team(StrEnum):
    x = "x"
class Base(BaseModel):
    tags: dict = Field(default_factory=dict)
    def __init__(self, **kwargs):
        super().__init__(**kwargs)
        self.tags.update({"Managed": "yes"})
    @field_validator("tags")
    @classmethod
    def check(cls, tags):
        if "Team" not in tags:
            raise ValueError()
        return tags
class Web(Base):
    name: str = "web"
    @property
    def merged(self):
        return dict(self.tags, Name=self.name)
Web(tags={"Team": "other", "Leak": "no"})
aws.s3.Bucket("b", aws.s3.BucketArgs(tags=Web(tags={"Team": Team.x}).merged))`,
		golang: `w := web{base: base{Team: "x"}, name: "web"}
other := w
other.Team = "changed"
w.rename("no")
w.manage()
s3.NewBucket(ctx, "b", &s3.BucketArgs{Tags: w.tags()})
---
type base struct { Team, Managed string }
type web struct { base; name string }
func (b *base) manage() { b.Managed = "yes" }
func (w web) rename(name string) { w.name = name }
func (w *web) tags() pulumi.StringMap { return pulumi.ToStringMap(map[string]string{"Team": w.Team, "Managed": w.Managed, "Name": w.name}) }`,
	},
	{
		name: "outputs", want: "a none; b {Default=yes Id=<a.id> Name=logs-?}",
		ts: "const a = new aws.s3.Bucket('a');\nnew aws.s3.Bucket('b', { tags: pulumi.all([a.id, aws.getDefaultTagsOutput().tags]).apply(([id, more]) => " +
			"({ ...more, Id: id, Name: pulumi.interpolate`logs-${a.arn}` })) });",
		py: `a = aws.s3.Bucket("a")
aws.s3.Bucket("b", tags=pulumi.Output.all(id=a.id).apply(lambda o: {**aws.get_default_tags().tags, "Id": o["id"], "Name": pulumi.Output.concat("logs-", a.arn)}))`,
		golang: `a, _ := s3.NewBucket(ctx, "a", nil)
found, err := aws.GetDefaultTags(ctx, nil)
if err != nil { return err }
s3.NewBucket(ctx, "b", &s3.BucketArgs{Tags: a.ID().ToStringOutput().ApplyT(func(id string) (map[string]string, error) {
	return map[string]string{"Default": found.Tags["Default"], "Id": id, "Name": "logs-" + id}, nil
}).(pulumi.StringMapOutput)})`,
		ya: `variables:
  found: {fn::invoke: {function: aws:getDefaultTags, return: tags}}
resources:
  b:
    type: aws:s3:Bucket
    properties:
      tags: {Default: '${found["Default"]}', Id: "${a.id}", Name: "logs-${a.arn}"}
  a: {type: "aws:s3:Bucket"}`,
	},
	{
		name: "stack transforms", want: "b {Own=1 Team=x}; c {Team=x}",
		ts: `pulumi.runtime.registerResourceTransform(args => args.type.startsWith("aws:s3/") ? { props: { ...args.props, tags: { ...args.props.tags, Team: "x" } }, opts: args.opts } : undefined);
new aws.s3.Bucket("b", { tags: { Own: "1" } }); new aws.s3.Bucket("c");`,
		py: `def tag(args):
    if args.type_ in {"aws:s3/bucket:Bucket"}:
        args.props["tags"] = {**(args.props["tags"] or {}), "Team": "x"}
        return pulumi.ResourceTransformationResult(args.props, args.opts)
pulumi.runtime.register_stack_transformation(lambda args: tag(args))
aws.s3.Bucket("b", tags={"Own": "1"}); aws.s3.Bucket("c")`,
		golang: `ctx.RegisterResourceTransform(func(_ context.Context, args *pulumi.ResourceTransformArgs) *pulumi.ResourceTransformResult {
	tags := pulumi.Map{}
	if own, has := args.Props["tags"]; has { tags = own.(pulumi.Map) }
	tags["Team"] = pulumi.String("x")
	args.Props["tags"] = tags
	return &pulumi.ResourceTransformResult{Props: args.Props, Opts: args.Opts}
})
s3.NewBucket(ctx, "b", &s3.BucketArgs{Tags: pulumi.StringMap{"Own": pulumi.String("1")}}); s3.NewBucket(ctx, "c", nil)`,
	},
	{
		name: "cleanups run on the way out", want: "b {A=2}",
		ts: `function f() { const t = { A: "1" }; try { return t; } finally { t.A = "2"; } } new aws.s3.Bucket("b", { tags: f() });`,
		py: "t = {'A': '1'}\nwhile True:\n    try:\n        break\n    finally:\n        t['A'] = '2'\naws.s3.Bucket('b', tags=t)",
		golang: `s3.NewBucket(ctx, "b", &s3.BucketArgs{Tags: pulumi.ToStringMap(f())})
---
func f() map[string]string { t := map[string]string{}; defer func() { t["A"] = "2" }(); t["A"] = "1"; return t }`,
	},
	{
		name: "types that take over an operation", want: "b {A=x! B=y}",
		ts: `class T { all = {}; set a(v) { this.all.A = v + "!"; } }
function Old() { this.B = arguments[0]; }
const t = new T(); [t].pop().a = "x"; new aws.s3.Bucket("b", { tags: { ...t.all, ...new Old("y") } });`,
		py: `class T:
    all = {}
    @property
    def a(self): return self.all["A"]
    @a.setter
    def a(self, v): self["A"] = v + "!"
    def __setitem__(self, k, v): self.all[k] = v
keys = more = ("B",); more += ("C",)
t = T(); t.a = "x"
for key in keys: t[key] = "y"
aws.s3.Bucket("b", tags=t.all)`,
		golang: `t := map[string]string{"A": fmt.Sprintf("%s", loud)}
if t["B"] == "" { t["B"] = string(Loud("y")) }
s3.NewBucket(ctx, "b", &s3.BucketArgs{Tags: pulumi.ToStringMap(t)})
---
type Loud string
const loud Loud = "x"
func (l Loud) String() string { return string(l) + "!" }`,
	},
	{
		name: "holes and the order of keys", want: "b {First=2 Third=c}",
		ts: `new aws.s3.Bucket("b", { tags: { First: Object.keys({ b: 1, 2: 1 })[0], Third: ["a", , "c"][2] } });`,
	},
	{
		name: "dataclasses", want: "a {N=a}; b {K=1 N=b}",
		py: `import dataclasses
@dataclasses.dataclass(frozen=True)
class Spec:
    name: str
    tags: dict = dataclasses.field(default_factory=dict)
    def __post_init__(self):
        self.tags["N"] = self.name
for spec in (Spec("a"), dataclasses.replace(Spec("c", {"K": "1"}), name="b")):
    match spec.name:
        case "a" | "b":
            aws.s3.Bucket(spec.name, tags=dataclasses.asdict(spec)["tags"])`,
	},
	{
		name: "settings decoded into a struct", want: "b {C=42}",
		golang: "var s struct { Center string `json:\"cost_center\"` }\nconfig.New(ctx, \"shop\").RequireObject(\"tags\", &s)\n" +
			`s3.NewBucket(ctx, "b", &s3.BucketArgs{Tags: pulumi.StringMap{"C": pulumi.String(s.Center)}})`,
	},
	{
		name: "enums, switches, maps and namespaces", want: "b {A=1 Env=dev Size=m}",
		ts: `enum Env { Dev = "dev" }
namespace sizes { export function of(env: string) { switch (env) { case "x": case Env.Dev: return "m"; default: return "l"; } } }
const { Skip, ...rest } = Object.fromEntries(new Map([["A", "1"]]).set("Skip", "2"));
export = async () => { new aws.s3.Bucket("b", { tags: ["Env"].reduce((all, key) => ({ ...all, [key]: Env.Dev }), { ...rest, Size: await sizes.of("dev") }) }); };`,
	},
}

func TestLanguagesAgree(t *testing.T) { checkPrograms(t, followed) }
