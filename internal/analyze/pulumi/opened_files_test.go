package pulumi_test

import (
	"slices"
	"testing"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/policy"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/pulumitest"
)

const queuesFile = "inputs/prod/queues.yaml"

var queuePrograms = map[string]tree{
	"TypeScript": pulumitest.TypeScript("import * as fs from 'fs'; import * as yaml from 'js-yaml';\n" +
		"const inputs = yaml.load(fs.readFileSync(`./inputs/${pulumi.getStack()}/queues.yaml`, { encoding: 'utf-8' }));\n" +
		"for (const queue of inputs.queues) { new aws.sqs.Queue(`q-${queue.name}`, { tags: queue.tags }); }"),
	"Python": pulumitest.PythonAWS(`import yaml
with open(f"inputs/{pulumi.get_stack()}/queues.yaml") as file:
    inputs = yaml.safe_load(file)
for queue in inputs["queues"]:
    aws.sqs.Queue(f"q-{queue['name']}", tags=queue["tags"])`).With(tree{"Pulumi.prod.yaml": "config: {}\n"}),
}

func TestAnOpenedFileSaysWhatIsMade(t *testing.T) {
	const untagged = "queues:\n  - name: a\n    tags:\n      Team: web\n"
	for language, program := range queuePrograms {
		for data, want := range map[string][]string{
			"queues: []\n": nil, untagged: {"error required-tag-missing Owner +fix"}, untagged + "      Owner: yes\n": nil,
			// These are left unknown.
			untagged + "---\nqueues: []\n": nil, "queues: !Include other.yaml\n": nil,
		} {
			t.Run(language, func(t *testing.T) {
				files := program.With(tree{policy.Path: pulumitest.OwnerPolicy, queuesFile: data})
				pulumitest.Want(t, pulumitest.Check(t, files), want...)
			})
		}
	}
}

func TestAnOpenedFileThatDoesNotParseIsNamed(t *testing.T) {
	for language, program := range queuePrograms {
		deployment, _ := pulumi.NewReader(program.With(tree{queuesFile: "queues: ["}), ".", pulumi.NewCache()).Read(model.Target{Root: ".", Environment: "prod"})
		if len(deployment.Skipped) != 1 || deployment.Skipped[0].At.File != queuesFile {
			t.Errorf("%s: skipped %+v", language, deployment.Skipped)
		}
	}
}

func TestOpenedJSONMayEscapeASlash(t *testing.T) {
	files := pulumitest.PythonAWS(`import json
aws.sqs.Queue("q", tags=json.load(open("a.json")))`).With(tree{policy.Path: pulumitest.StagePolicy, "a.json": `{"Stage": "a\/b"}`})
	pulumitest.Want(t, pulumitest.Check(t, files), "error tag-value-not-allowed Stage")
}

func TestAKeyInAnOpenedFileKeepsItsLine(t *testing.T) {
	for _, program := range queuePrograms {
		files := program.With(tree{policy.Path: pulumitest.StagePolicy, queuesFile: "queues:\n  - name: a\n    tags:\n      Stage: qa\n"})
		pulumitest.WantAt(t, files, pulumitest.Check(t, files)[0].At, "Stage: qa")
	}
}

func TestAnOpenedFileAffectsItsProject(t *testing.T) {
	for language, program := range queuePrograms {
		reader := pulumi.NewReader(program, ".", pulumi.NewCache())
		if !slices.Equal(reader.Affected([]string{queuesFile}), []string{"."}) || len(reader.Affected([]string{"inputs/prod/other.yaml"})) > 0 {
			t.Errorf("%s: only the file that it opens should affect it", language)
		}
	}
}

func TestOpenedFilesWithTheSameTextAreToldApart(t *testing.T) {
	files := pulumitest.PythonAWS(`import yaml
first, second = open("a.yaml").read(), open("b.yaml").read()
aws.sqs.Queue("q", tags=yaml.safe_load(first))`).With(tree{policy.Path: pulumitest.StagePolicy, "a.yaml": "Stage: qa\n", "b.yaml": "Stage: qa\n"})
	if findings := pulumitest.Check(t, files); len(findings) != 1 || findings[0].At.File != "a.yaml" {
		t.Errorf("got %v", findings)
	}
}
