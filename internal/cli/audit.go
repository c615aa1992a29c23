package cli

import (
	"context"
	"fmt"
	"io"
	"regexp"
	"slices"

	"github.com/tagtrace/tagtrace/internal/audit"
	"github.com/tagtrace/tagtrace/internal/render/terminal"
)

var (
	auditTarget  = regexp.MustCompile(`^` + ownerPattern + `(?:/` + repositoryPattern + `)?$`)
	auditFormats = map[string]func(io.Writer, []audit.Repository) error{"text": terminal.Audit, "csv": terminal.AuditCSV, "json": terminal.AuditJSON}
)

// AuditOptions are the options of bot audit. Target is OWNER or OWNER/REPO.
type AuditOptions struct {
	Target, Format string
	Modules        ModuleSettings
}

// Audit lists the standing faults of an owner's repositories, or of one.
func (c Console) Audit(ctx context.Context, options AuditOptions) Status {
	results, err := c.audit(ctx, options.Target, options.Modules)
	if err == nil {
		err = auditFormats[options.Format](c.Out, results)
	}
	if err != nil {
		return c.Fail(advised(err, options.Target, "read access to contents"))
	}
	status := Clean
	for _, result := range results {
		if result.Incomplete() {
			status = c.Fail(fmt.Errorf("%s was not read in full", result.Name))
		}
	}
	if slices.ContainsFunc(results, audit.Repository.HasFaults) {
		return Faults
	}
	return status
}

func (c Console) audit(ctx context.Context, target string, modules ModuleSettings) ([]audit.Repository, error) {
	parts := auditTarget.FindStringSubmatch(target)
	if parts == nil {
		return nil, fmt.Errorf("%q is not OWNER or OWNER/REPO", target)
	}
	owner, name := parts[1], parts[2]
	shown := c.startProgress("Listing " + target)
	defer shown.stop()
	reviewer, err := connect(modules, owner, shown)
	if err != nil {
		return nil, err
	}
	listed, err := audit.Select(ctx, reviewer.Bearer, owner, name)
	if err != nil {
		return nil, err
	}
	if len(listed) == 0 {
		return nil, fmt.Errorf("GITHUB_TOKEN sees no repository of %s, forks and archived ones apart", target)
	}
	results := make([]audit.Repository, len(listed))
	for i, repository := range listed {
		shown.set(fmt.Sprintf("Auditing %d of %d: %s", i+1, len(listed), repository.Name))
		reviewer.Repository = repository
		results[i] = audit.One(ctx, reviewer)
	}
	return results, nil
}
