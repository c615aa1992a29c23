package cloud

import "github.com/tagtrace/tagtrace/internal/analyze/model"

// RefusedArgument is a way of passing on tags that is refused under some conditions.
type RefusedArgument struct {
	Type, Path  string
	When        []Condition
	Why, Advice model.Text
	// Instead is the one value that would do, if there is one.
	Instead string
}

// RefusedArguments lists them.
var RefusedArguments = []RefusedArgument{
	// Source, for both: the Batch API reference.
	{
		Type: "aws_batch_compute_environment", Path: "compute_resources.tags",
		When: []Condition{{"compute_resources.tags", []string{Set}}, {"compute_resources.type", []string{"FARGATE", "FARGATE_SPOT"}}},
		Why:  model.Say("Batch takes these tags only for EC2 instances, and Fargate has none."),
		Advice: model.Say("Delete %s from %s. To tag the tasks, set %s on the job definition.",
			model.Term("tags"), model.Term("compute_resources"), model.Lines(model.WriteArgument("propagate_tags", model.WriteBare("true")))),
	},
	{
		Type: "aws_batch_job_definition", Path: "propagate_tags",
		When:   []Condition{{"propagate_tags", []string{"true"}}, {"eks_properties", []string{Set}}},
		Why:    model.Say("Batch passes tags only to ECS tasks, and this job runs on EKS."),
		Advice: model.Say("Delete %s, and label the pods in %s.", model.Term("propagate_tags"), model.Quote("eks_properties")),
	},
	// Source: Azure/terraform-provider-azapi, azapi_resource.go.
	{
		Type: "azapi_resource", Path: "tags", When: []Condition{{"tags", []string{Set}}, {"body.tags", []string{Set}}},
		Why:    model.Say("The provider takes tags from this argument or from %s, never from both.", model.Quote("body")),
		Advice: model.Say("Move the entries of %s into the resource's %s, and delete %s.", model.Quote("body.tags"), model.Term("tags"), model.Quote("body.tags")),
	},
	standaloneTask("aws_cloudwatch_event_target", "ecs_target.propagate_tags"),
	standaloneTask("aws_scheduler_schedule", "target.ecs_parameters.propagate_tags"),
}

// standaloneTask is a task that no service runs. Source: the provider's page for the type.
func standaloneTask(resourceType, path string) RefusedArgument {
	return RefusedArgument{
		Type: resourceType, Path: path, When: []Condition{{path, []string{"SERVICE"}}}, Instead: "TASK_DEFINITION",
		Why:    model.Say("No service runs these tasks, so there is none to take tags from."),
		Advice: model.Say("Write %s instead.", model.Lines(model.WriteArgument("propagate_tags", model.WriteString("TASK_DEFINITION")))),
	}
}

// BlockDevices are the blocks of an instance whose tags clash with its volume_tags. Source: the schema.
var BlockDevices = []string{RootDevice, "ebs_block_device"}

// RootDevice is the block for an instance's root volume.
const RootDevice = "root_block_device"

// NewRootDevice is the caveat of a fix that writes that block. Source: the schema's default, and an apply on moto.
const NewRootDevice = "A new `root_block_device` means `delete_on_termination = true`, as nearly every image has it; set it to `false` if this volume must outlive its instance."
