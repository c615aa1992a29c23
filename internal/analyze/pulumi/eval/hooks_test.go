package eval_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/tagtrace/tagtrace/internal/analyze/analyzetest/twins"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/pulumitest"
)

func TestTheReachOfHooks(t *testing.T) {
	const (
		hook    = `(args => args.type === "aws:ec2/launchTemplate:LaunchTemplate" ? { props: { ...args.props, tags: { By: "hook" } }, opts: args.opts } : undefined);`
		program = `new aws.ec2.LaunchTemplate("early");
pulumi.runtime.REGISTER` + hook + `
new aws.ec2.LaunchTemplate("late");
new eks.NodeGroupV2("g", {});`
		template = "aws:ec2/launchTemplate:LaunchTemplate::"
	)
	for _, test := range []struct{ register, eks, early, child string }{
		{"registerResourceTransform", "4.0.1", "By=hook", "By=hook"},
		{"registerStackTransformation", "4.0.1", "", ""},
		{"registerStackTransformation", "2.8.1", "", "By=hook"},
		{"registerStackTransformation", ">=2", "", "..."},
	} {
		wantTags(t, pulumitest.TypeScript(strings.Replace(program, "REGISTER", test.register, 1), "eks "+test.eks), map[string]string{
			template + "early": test.early, template + "late": "By=hook", "eks:index:NodeGroupV2$" + template + "g-launchTemplate": test.child,
		})
	}
}

func TestAStackHookThatBeatsAResource(t *testing.T) {
	files := pulumitest.TypeScript(`
const shared = { Team: "platform" };
pulumi.runtime.registerStackTransformation(({ props, opts }) => ({ props: { ...props, tags: { ...props.tags, ...shared } }, opts }));
new aws.sqs.Queue("q", { tags: { Team: "Shop" } });`)
	findings := pulumitest.Check(t, files)
	pulumitest.Want(t, findings, "warning tag-overridden Team")
	pulumitest.WantAt(t, files, findings[0].At, "Queue")
	pulumitest.Want(t, pulumitest.Check(t, pulumitest.Replacing(t, files, "...props.tags, ...shared", "...shared, ...props.tags")))
	pulumitest.Want(t, pulumitest.Check(t, pulumitest.Replacing(t, files, "...shared", "Team: props.tags.Team.toLowerCase()")))
}

func TestAHookThatCannotBeReadSilencesThePolicy(t *testing.T) {
	files := pulumitest.TypeScript(`new aws.sqs.Queue("q", {}, { transforms: [(globalThis as any).tagger] });`).With(pulumitest.Requiring("Team"))
	pulumitest.Want(t, pulumitest.Check(t, files))
	pulumitest.Want(t, pulumitest.Check(t, pulumitest.Replacing(t, files, "(globalThis as any).tagger", "")), "error required-tag-missing Team")
}

func TestOnlyAnUnknownPackageMayRegisterAHook(t *testing.T) {
	files := pulumitest.TypeScript(`import { prepare } from "@aws-sdk/client-ecs";
prepare();
new aws.sqs.Queue("q");`).With(pulumitest.Requiring("Team"))
	pulumitest.Want(t, pulumitest.Check(t, files), "error required-tag-missing Team")
	files = pulumitest.Replacing(t, files, "@aws-sdk/client-ecs", "@acme/platform")
	pulumitest.Want(t, twins.Check(t, files).Findings)
}

func TestATransformationSeesThePropertyThatATypeHas(t *testing.T) {
	tags := pulumitest.Explain(t, pulumitest.Python("", `import pulumi
import pulumi_aws as aws

def add_team(args):
    if "tags" in args.props:
        args.props["tags"] = {**(args.props["tags"] or {}), "Team": "shop"}
        return pulumi.ResourceTransformationResult(args.props, args.opts)

pulumi.runtime.register_stack_transformation(add_team)
aws.sqs.Queue("q")
`))
	if got := tags["aws:sqs/queue:Queue::q"]; got != "Team=shop" {
		t.Errorf("got %q", got)
	}
}

func TestAGoTransformationCanTagAResourceWithNoArguments(t *testing.T) {
	tags := pulumitest.Explain(t, pulumitest.Go("github.com/pulumi/pulumi-aws/sdk/v7 v7.0.0", `"github.com/pulumi/pulumi-aws/sdk/v7/go/aws/sqs"`, `
		ctx.RegisterStackTransformation(func(args *pulumi.ResourceTransformationArgs) *pulumi.ResourceTransformationResult {
			queue := args.Props.(*sqs.QueueArgs)
			queue.Tags = pulumi.StringMap{"Team": pulumi.String("shop")}
			return &pulumi.ResourceTransformationResult{Props: queue, Opts: args.Opts}
		})
		_, err := sqs.NewQueue(ctx, "q", nil)`))
	if got := tags["aws:sqs/queue:Queue::q"]; got != "Team=shop" {
		t.Errorf("got %q", got)
	}
}

func TestAFindingNamesTheHookThatSkipsAType(t *testing.T) {
	findings := pulumitest.Check(t, pulumitest.TypeScript(`pulumi.runtime.registerStackTransformation(args => {
    if (args.type !== "aws:sqs/queue:Queue") return undefined;
    return { props: { ...args.props, tags: { Owner: "web" } }, opts: args.opts };
});
new aws.sns.Topic("alerts");
new aws.sqs.Queue("orders");`).With(pulumitest.Requiring("Owner")))
	pulumitest.Want(t, findings, "error required-tag-missing Owner")
	pulumitest.WantText(t, pulumitest.Wording(findings[0]), `The transformation at index.ts:3 adds "Owner" to other resources, but skips the type "aws.sns.Topic".`)
}

func TestALateTransformReachesAComponentsChildrenOnce(t *testing.T) {
	const group = `new eks.NodeGroupV2("g", { autoScalingGroupTags: { Name: "mine" } }, { ignoreChanges: ["tags.a.b"] });`
	const hook = `pulumi.runtime.registerResourceTransform(args => args.type.endsWith(":LaunchTemplate") ? { props: { ...args.props, tags: { By: "hook" } }, opts: args.opts } : undefined);`
	early, late := pulumitest.TypeScript(hook+group, "eks 4.0.1"), pulumitest.TypeScript(group+hook, "eks 4.0.1")
	if want, got := pulumitest.Explain(t, early), pulumitest.Explain(t, late); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if want, got := pulumitest.Check(t, early), pulumitest.Check(t, late); len(got) != len(want) || len(got) == 0 {
		t.Errorf("got %s\nwant %s", twins.Print(got), twins.Print(want))
	}
}

func TestAChildHasTheTransformationsThatItsParentWasMadeWith(t *testing.T) {
	wantTags(t, pulumitest.PythonAWS(`old = pulumi.ComponentResource("shop:index:Old", "old")
def hook(args): args.props["tags"] = {"By": "hook"}
pulumi.runtime.register_stack_transformation(hook)
aws.sqs.Queue("child", opts=pulumi.ResourceOptions(parent=old))
aws.sqs.Queue("free")`), map[string]string{"shop:index:Old$aws:sqs/queue:Queue::child": "", "aws:sqs/queue:Queue::free": "By=hook"})
}
