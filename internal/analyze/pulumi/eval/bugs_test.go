package eval_test

import (
	"strings"
	"testing"

	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/pulumitest"
)

// TestKnownBugs has each row with the twins that must stay quiet. A twin is "old => new", replaced in every file.
func TestKnownBugs(t *testing.T) {
	const (
		noGroup = "skipDefaultNodeGroup: true"
		subnets = `new awsx.ec2.Vpc("net", { natGateways: { strategy: "None" }, subnetStrategy: "Exact", subnetSpecs: [
			{ type: "Public", cidrBlocks: ["10.0.0.0/24"], tags: { Tier: "edge" } }] });`
	)
	tests := map[string]struct {
		files      tree
		want, says string
		twins      []string
	}{
		"cluster tags beat clusterTags": {
			pulumitest.TypeScript(`new eks.Cluster("c", { `+noGroup+`, tags: { Tier: "all" }, clusterTags: { Tier: "api", Name: "c" } });`, "eks 3.9.1"),
			"warning tag-overridden Tier", "merges them in last", []string{`"api" => "all"`, `"api" => process.env.TIER`},
		},
		"cluster tags beat nodeSecurityGroupTags": {
			pulumitest.TypeScript(`new eks.Cluster("c", { `+noGroup+`, tags: { Tier: "all" }, nodeSecurityGroupTags: { Tier: "node" } });`, "eks 3.9.1"),
			"warning tag-overridden Tier", "c-nodeSecurityGroup", []string{`{ Tier: "node" } => { Role: "node" }`},
		},
		"cluster tags beat cloudFormationTags": {
			pulumitest.TypeScript(`const cluster = new eks.Cluster("c", { `+noGroup+`, tags: { Tier: "all" } });
				new eks.NodeGroup("g", { cluster: cluster.core, cloudFormationTags: { Tier: "node" } });`, "eks 2.8.1"),
			"warning tag-overridden Tier", "g-nodes", []string{`"node" => "all"`},
		},
		"Name on the default group": {
			pulumitest.TypeScript(`new eks.Cluster("c", { nodeGroupOptions: { autoScalingGroupTags: { "kubernetes.io/cluster/shop": "shared" } }, name: "shop" });`, "eks 3.0.0"),
			"warning tag-overridden kubernetes.io/cluster/shop +fix", "set twice", []string{"3.0.0 => 2.8.1", "3.0.0 => >=2", `"shared" => "owned"`},
		},
		"cluster tags miss the default group": {
			pulumitest.TypeScript(`new eks.Cluster("c", { tags: { Team: "shop", Name: "c" } });`, "eks 3.0.0"),
			"warning tag-not-propagated Team", "from 3.0.0", []string{"3.0.0 => 2.8.1", "tags: { => " + noGroup + ", tags: {"},
		},
		"cluster tags miss a managed group": {
			pulumitest.TypeScript(`const cluster = new eks.Cluster("c", { `+noGroup+`, tags: { Team: "shop" } });
new eks.ManagedNodeGroup("g", { cluster });`, "eks 4.0.1"),
			"warning tag-not-propagated Team +fix", "miss managed node groups", []string{`{ cluster } => { cluster, launchTemplate: { id: "lt-1", version: "1" } }`},
		},
		"cluster tags miss roles": {
			pulumitest.TypeScript(`new eks.Cluster("c", { tags: { Team: "shop" } });`, "eks 2.7.9"),
			"notice tag-not-propagated Team", "@pulumi/eks@^2.8.0", []string{"2.7.9 => 2.8.0", "2.7.9 => ^2.7.9"},
		},
		"cloudFormationTags on NodeGroupV2": {
			pulumitest.TypeScript(`new eks.NodeGroupV2("g", { cloudFormationTags: { Team: "shop" } });`, "eks 4.0.1"),
			"warning input-ignored Team", "never uses", []string{"NodeGroupV2 => NodeGroup", `{ Team: "shop" } => {}`},
		},
		"explicit subnets lose tags": {
			pulumitest.TypeScript(subnets, "awsx 2.9.0"), "warning input-ignored Tier", "@pulumi/awsx@^2.10.0",
			[]string{"2.9.0 => 2.10.0", "2.9.0 => 2.1.1", "Exact => Legacy", `cidrBlocks: ["10.0.0.0/24"] => cidrMask: 24`},
		},
		"all subnets lose tags": {pulumitest.TypeScript(subnets, "awsx 1.0.1"), "warning input-ignored Tier", "every subnet spec", []string{"1.0.1 => 1.0.2", "1.0.1 => 0.40.0"}},
		"a subnet's Name is replaced": {
			pulumitest.TypeScript(strings.Replace(subnets, "Tier", "Name", 1), "awsx 3.8.0"), "warning tag-overridden Name", "its own", []string{`Name: "edge" => SubnetType: "Public"`},
		},
		"the VPC's Name is replaced": {
			pulumitest.TypeScript(`new awsx.ec2.Vpc("net", { tags: { Name: "main" } });`, "awsx 1.0.0"), "warning tag-overridden Name", "1.0.2", []string{"1.0.0 => 1.0.2", "main => net"},
		},
		"VPC tags miss addresses": {
			pulumitest.TypeScript(`new awsx.ec2.Vpc("net", { tags: { Team: "shop" } });`, "awsx 2.3.0"), "notice tag-not-propagated Team", "Elastic IPs",
			[]string{"2.3.0 => 2.4.0", `tags: { => natGateways: { strategy: "None" }, tags: {`},
		},
		"VPC tags miss endpoints": {
			pulumitest.TypeScript(`new awsx.ec2.Vpc("net", { tags: { Team: "shop" }, vpcEndpointSpecs: [{ serviceName: "s3" }] });`, "awsx 2.21.0"),
			"notice tag-not-propagated Team", "endpoints", []string{"2.21.0 => 2.22.0", `"s3" => "s3", tags: { Team: "shop" }`},
		},
		"an empty default": {
			pulumitest.TypeScript(`new aws.sqs.Queue("q");`, "aws 5.42.0").With(pulumitest.Stack(`  aws:defaultTags: {tags: {Note: ""}}`)),
			"warning input-ignored Note", "does not add", []string{"5.42.0 => 6.9.0", `"" => none`},
		},
		"an empty value wipes tags": {
			pulumitest.TypeScript(`new aws.sqs.Queue("q", { tags: { Note: "", Team: "shop" } });`, "aws 6.7.0"),
			"warning input-ignored Note", "6.9.0", []string{"6.7.0 => 6.9.0", "6.7.0 => 6.1.0", `"" => "none"`},
		},
		"a user pool's tags": {
			pulumitest.TypeScript(`new aws.cognito.UserPool("p", { tags: { Team: "shop" } });`, "aws 5.35.0"),
			"warning input-ignored Team", "without its tags", []string{"5.35.0 => 5.34.0", "5.35.0 => 6.9.0"},
		},
		"an empty label": {
			pulumitest.TypeScript(`new gcp.storage.Bucket("b", { labels: { note: "" } });`, "gcp 8.1.0"),
			"warning perpetual-diff note", "8.2.0", []string{"8.1.0 => 8.2.0", `"" => "none"`},
		},
		"an empty label on a cluster": {
			pulumitest.TypeScript(`new gcp.container.Cluster("c", { resourceLabels: { note: "" } });`, "gcp 8.3.0"),
			"warning perpetual-diff note", "8.3.1", []string{"8.3.0 => 8.3.1"},
		},
		"a dotted key on google-native": {
			pulumitest.TypeScript(`new google.container.v1.NodePool("p", { config: { labels: { "example.com/tier": "web" } } });`, "google-native 0.31.0"),
			"warning key-mangled example.com/tier", "fail the next update", []string{"0.31.0 => 0.31.1"},
		},
		"managed-by under client-side apply": {
			pulumitest.TypeScript(`new k8s.core.v1.Namespace("n", { metadata: { labels: { "app.kubernetes.io/managed-by": "platform" } } });`, "kubernetes 3.30.0"),
			"warning tag-overridden app.kubernetes.io/managed-by", "client-side",
			[]string{"3.30.0 => 4.0.0", `"platform" => "pulumi"`, "config: {} => config: {kubernetes:enableServerSideApply: true}"},
		},
		"a dotted key in ignoreChanges": {
			pulumitest.TypeScript(`new aws.ec2.Subnet("s", {}, { ignoreChanges: ["tags.kubernetes.io/role/elb"] });`, "aws 7.7.0"),
			"warning key-mangled kubernetes.io/role/elb +fix", "matches nothing", []string{`"tags.kubernetes.io/role/elb" => 'tags["kubernetes.io/role/elb"]'`, "kubernetes.io/role/elb => cost-center"},
		},
		"a split default tag": {
			pulumitest.TypeScript(`new aws.sqs.Queue("q");`, "aws 7.7.0").With(pulumitest.Stack("  aws:defaultTags:\n    tags:\n      example:\n        com/team: shop\n        com/tier: web")),
			"warning key-mangled example.com/team,example.com/tier +fix", "config set --path", []string{"example:\n        com/team: shop\n        com/tier => example.com/tier"},
		},
		"a key twice on a scaling group": {
			pulumitest.TypeScript(`new aws.autoscaling.Group("g", { launchTemplate: { id: "lt-1" }, tags: [
				{ key: "Tier", value: "a", propagateAtLaunch: true }, { key: "Tier", value: "b", propagateAtLaunch: true }] });`, "aws 7.7.0"),
			"warning tag-overridden Tier", "arbitrary", []string{`"b" => "a"`},
		},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			findings := pulumitest.Check(t, test.files)
			pulumitest.Want(t, findings, test.want)
			pulumitest.WantText(t, pulumitest.Wording(findings[0]), test.says)
			for _, twin := range test.twins {
				old, text, _ := strings.Cut(twin, " => ")
				t.Run(twin, func(t *testing.T) {
					pulumitest.Want(t, pulumitest.Check(t, pulumitest.Replacing(t, test.files, old, text)))
				})
			}
		})
	}
}

func TestChangesThatAProviderDoesNotMake(t *testing.T) {
	for name, test := range map[string]struct {
		files                   tree
		old, text, says, twinOf string
		twin                    string
	}{
		"defaults alone": {
			pulumitest.TypeScript(`new aws.sqs.Queue("q");`, "aws 5.42.0").With(pulumitest.Stack("  aws:defaultTags: {tags: {note: old}}")),
			"note: old", "note: new", "alone", "5.42.0", "6.9.0",
		},
		"back to an empty default": {
			pulumitest.TypeScript(`new aws.sqs.Queue("q", { tags: { note: "old" } });`, "aws 7.7.0").With(pulumitest.Stack(`  aws:defaultTags: {tags: {note: ""}}`)),
			`note: "old"`, "", "changes nothing", `note: ""`, "note: none",
		},
		"an emptied label": {
			pulumitest.TypeScript(`new gcp.storage.Bucket("b", { labels: { note: "old" } });`, "gcp 9.0.0"),
			`"old"`, `""`, "keeps a label's old value", "gcp.storage.Bucket(\"b\"", "gcp.compute.Network(\"b\"",
		},
	} {
		t.Run(name, func(t *testing.T) {
			findings := pulumitest.CheckChange(t, test.files, pulumitest.Replacing(t, test.files, test.old, test.text))
			pulumitest.Want(t, findings, "warning input-ignored note")
			pulumitest.WantText(t, pulumitest.Wording(findings[0]), test.says)
			twin := pulumitest.Replacing(t, test.files, test.twinOf, test.twin)
			pulumitest.Want(t, pulumitest.CheckChange(t, twin, pulumitest.Replacing(t, twin, test.old, test.text)))
		})
	}
}
