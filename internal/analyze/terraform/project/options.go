package project

import (
	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/terraform/config"
	"github.com/tagtrace/tagtrace/internal/source"
)

// Options is what every run of Terraform is given besides a root's own files.
type Options struct {
	VarFiles  []*config.File
	Workspace string
	// TopName is the name of the folder that the tree is in, if that is known.
	TopName string
	// BarePlan reads a root that no pipeline runs as a plain terraform plan would. Otherwise a variable that some other variable file
	// sets is unknown, unless VarFiles or a plan settle which files are in use.
	BarePlan bool
	// Explains has each unknown value say why it is.
	Explains bool
	// Modules is nil when remote modules cannot be had.
	Modules source.Modules
	// Environments are those that the policy declares, and Environment, if set, is the only one to read.
	Environments []model.Environment
	Environment  string
	// OnlyAffectedBy is set when all that will be asked is which roots these files affect.
	OnlyAffectedBy []string
	// HasPolicy is set when the policy asks something of tags.
	HasPolicy bool
}
