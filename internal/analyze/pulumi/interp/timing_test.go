package interp_test

import "testing"

var timed = []sameProgram{
	{
		name: "a map is read after the program yields", want: "b {A=1 B=2}; copy {A=1}; output {A=1}",
		ts: `const tags = { A: "1" }, args = { tags }; new aws.s3.Bucket("b", args); new aws.s3.Bucket("copy", { tags: { ...tags } });
new aws.s3.Bucket("output", { tags: pulumi.output(tags) }); tags.B = "2"; args.tags = {};`,
		py: `tags = {"A": "1"}; aws.s3.Bucket("b", tags=tags); aws.s3.Bucket("copy", tags={**tags})
aws.s3.Bucket("output", tags=pulumi.Output.from_input(tags)); tags["B"] = "2"`,
	},
	{
		name: "a change that races with the SDK", want: "b {A=1 B...}",
		ts: `const tags = { A: "1" }; new aws.s3.Bucket("b", { tags }); await aws.getRegion(); tags.B = "2";`,
		py: `tags = {"A": "1"}; aws.s3.Bucket("b", tags=tags); aws.get_region(); tags["B"] = "2"`,
		golang: `tags := pulumi.StringMap{"A": pulumi.String("1")}
s3.NewBucket(ctx, "b", &s3.BucketArgs{Tags: tags}); tags["B"] = pulumi.String("2")`,
	},
	{
		name: "a change on another path", want: "b {A=2}",
		ts: `const tags = { A: "1" }; if (env) { tags.A = "2"; new aws.s3.Bucket("b", { tags }); } else { tags.A = "3"; }`,
		py: "tags = {'A': '1'}\nif env:\n    tags['A'] = '2'; aws.s3.Bucket('b', tags=tags)\nelse:\n    tags['A'] = '3'",
	},
	{
		name: "a change before a wait that only one path makes", want: "b {A=?}",
		ts: `const tags = { A: "1" }; new aws.s3.Bucket("b", { tags }); if (env) { tags.A = "2"; await aws.getRegion(); }`,
		py: "tags = {'A': '1'}; aws.s3.Bucket('b', tags=tags)\nif env:\n    tags['A'] = '2'; aws.get_region()",
	},
	{
		name: "code that is not read may keep a callback for later", want: "b {Kept=k Late=?}",
		ts: `let late = "1"; const kept = "k"; setTimeout(() => new aws.s3.Bucket("b", { tags: { Kept: kept, Late: late } })); late = "2";`,
	},
	{
		name: "a callback reads a variable that changes", want: "b {Kept=k Late=?}",
		ts: `let late = "1"; const kept = "k", one = pulumi.output(1);
new aws.s3.Bucket("b", { tags: { Kept: one.apply(() => kept), Late: one.apply(() => late) } }); late = "2";`,
		py: `late, kept, one = "1", "k", pulumi.Output.from_input(1)
aws.s3.Bucket("b", tags={"Kept": one.apply(lambda _: kept), "Late": one.apply(lambda _: late)}); late = "2"`,
		golang: `late, kept, one := "1", "k", pulumi.String("x").ToStringOutput()
s3.NewBucket(ctx, "b", &s3.BucketArgs{Tags: pulumi.StringMap{
	"Kept": one.ApplyT(func(string) string { return kept }).(pulumi.StringOutput),
	"Late": one.ApplyT(func(string) string { return late }).(pulumi.StringOutput)}})
late = "2"`,
	},
	{
		name: "a callback changes a map", want: "b {A=1 B...}",
		ts: `const tags = { A: "1" }; pulumi.output("2").apply(b => { tags.B = b; }); new aws.s3.Bucket("b", { tags: { ...tags } });`,
		py: `tags = {"A": "1"}; pulumi.Output.from_input("2").apply(lambda b: tags.update(B=b)); aws.s3.Bucket("b", tags={**tags})`,
		golang: `tags := map[string]string{"A": "1"}
pulumi.String("2").ToStringOutput().ApplyT(func(b string) string { tags["B"] = b; return b })
s3.NewBucket(ctx, "b", &s3.BucketArgs{Tags: pulumi.ToStringMap(tags)})`,
	},
	{
		name: "each iteration has its own let", want: "b0 {N=0}; b1 {N=1}",
		ts: "for (let i = 0; i < 2; i++) new aws.s3.Bucket(`b${i}`, { tags: { N: pulumi.output(1).apply(() => `${i}`) } });",
	},
	{
		name: "a transformation changes a shared map in place", want: "a {A=1 H=h}; b {A=1 H=h}",
		ts: `const tags = { A: "1" }; new aws.s3.Bucket("a", { tags });
new aws.s3.Bucket("b", { tags }, { transformations: [({ props }) => { props.tags.H = "h"; }] });`,
		py: `def hook(args): args.props["tags"]["H"] = "h"
tags = {"A": "1"}; aws.s3.Bucket("a", tags=tags)
aws.s3.Bucket("b", tags=tags, opts=pulumi.ResourceOptions(transformations=[hook]))`,
	},
	{
		name: "a transformation copies a map at once", want: "b {A=1 H=h}",
		ts: `const tags = { A: "1" };
new aws.s3.Bucket("b", { tags }, { transformations: [({ props, opts }) => ({ props: { ...props, tags: { ...props.tags, H: "h" } }, opts })] }); tags.B = "2";`,
		py: `def hook(args): args.props["tags"] = {**args.props["tags"], "H": "h"}
tags = {"A": "1"}; aws.s3.Bucket("b", tags=tags, opts=pulumi.ResourceOptions(transformations=[hook])); tags["B"] = "2"`,
	},
	{
		name: "Node's transform reaches back", want: "b {H=h}",
		ts: `new aws.s3.Bucket("b"); pulumi.runtime.registerResourceTransform(({ opts }) => ({ props: { tags: { H: "h" } }, opts }));`,
	},
	{
		name: "Python's transform does not", want: "b {A=1}",
		py: `aws.s3.Bucket("b", tags={"A": "1"})
pulumi.runtime.register_resource_transform(lambda args: pulumi.ResourceTransformResult({"tags": {"H": "h"}}, args.opts))`,
	},
	{
		name: "a transform races with an earlier resource", want: "b {A=1 H...}",
		ts: `new aws.s3.Bucket("b", { tags: { A: "1" } }); await aws.getRegion();
pulumi.runtime.registerResourceTransform(({ props, opts }) => ({ props: { tags: { ...props.tags, H: "h" } }, opts }));`,
		golang: `s3.NewBucket(ctx, "b", &s3.BucketArgs{Tags: pulumi.StringMap{"A": pulumi.String("1")}})
ctx.RegisterResourceTransform(func(_ context.Context, args *pulumi.ResourceTransformArgs) *pulumi.ResourceTransformResult {
	args.Props["tags"].(pulumi.Map)["H"] = pulumi.String("h")
	return &pulumi.ResourceTransformResult{Props: args.Props, Opts: args.Opts}
})`,
	},
	{
		name: "a generator's effects come later", want: "b {A=1 B...}",
		ts: `const tags = { A: "1" }; function* more() { tags.B = "2"; } more(); new aws.s3.Bucket("b", { tags });`,
		py: "tags = {'A': '1'}\ndef more():\n    tags['B'] = '2'\n    yield\nmore(); aws.s3.Bucket('b', tags=tags)",
	},
	{
		name: "an iterator is used up", want: "a {A=1}; b {A...}",
		ts: `const pairs = new Map([["A", "1"]]).entries(); for (const name of ["a", "b"]) new aws.s3.Bucket(name, { tags: Object.fromEntries(pairs) });`,
		py: "pairs = zip(['A'], ['1'])\nfor name in ['a', 'b']: aws.s3.Bucket(name, tags=dict(pairs))",
	},
}

func TestWhenThingsHappen(t *testing.T) { checkPrograms(t, timed) }
