package terminal

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/tagtrace/tagtrace/internal/analyze"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// AuditedRepository is the result of an audit for one repository.
type AuditedRepository struct {
	Name, Commit string
	analyze.Report
}

// totalCompliance adds up each required key over the repositories, in order of key.
func totalCompliance(repositories []AuditedRepository) []analyze.Compliance {
	var totals []analyze.Compliance
	for _, repository := range repositories {
		for _, counts := range repository.Compliance {
			i, found := slices.BinarySearchFunc(totals, counts.Key, func(c analyze.Compliance, key string) int { return cmp.Compare(c.Key, key) })
			if !found {
				totals = slices.Insert(totals, i, analyze.Compliance{Key: counts.Key})
			}
			totals[i].Add(counts)
		}
	}
	return totals
}

// Audit prints each repository's faults and compliance, and then the totals.
func Audit(w io.Writer, repositories []AuditedRepository) error {
	p := &page{files: TreePaths{}}
	var faults, faulty, analyzed, incomplete int
	for _, repository := range repositories {
		if len(repository.Roots)+len(repository.Skipped) == 0 {
			continue
		}
		repository.Findings = model.WithoutRepeats(repository.Findings)
		faults += len(repository.Findings)
		if len(repository.Findings) > 0 {
			faulty++
		}
		if len(repository.Roots) > 0 {
			analyzed++
		}
		if repository.Incomplete() {
			incomplete++
		}
		p.auditedRepository(repository)
	}
	if totals := totalCompliance(repositories); analyzed > 1 && len(totals) > 0 {
		p.gap()
		p.line("All repositories")
		p.compliance(totals)
	}
	p.gap()
	p.line("Repositories: %d audited, %d with infrastructure code, %d with faults, %d not read in full. Faults: %d.",
		len(repositories), analyzed, faulty, incomplete, faults)
	return p.writeTo(w)
}

func (p *page) auditedRepository(repository AuditedRepository) {
	p.gap()
	if repository.Commit == "" {
		p.line("%s", repository.Name)
	} else {
		p.line("%s at %.7s, %s", repository.Name, repository.Commit, model.Count(len(repository.Roots), "root"))
	}
	for _, finding := range repository.Findings {
		p.line("  %s: %s: %s [%s]", p.place(finding.At), finding.Severity, p.say(finding.Headline), finding.Rule)
	}
	for _, skip := range repository.Skipped {
		reason := skip.Reason
		if skip.At.File != "" {
			reason = model.Say("%s: %s", model.Position(skip.At), reason)
		}
		p.line("  Not checked: %s", p.say(reason))
	}
	if len(repository.Compliance) > 0 {
		p.compliance(repository.Compliance)
	}
}

func (p *page) compliance(rows []analyze.Compliance) {
	var table strings.Builder
	columns := tabwriter.NewWriter(&table, 0, 0, 3, ' ', 0)
	fmt.Fprintln(columns, "Required key\tCompliant\tIn breach\tUnverified\tUnread modules")
	for _, row := range rows {
		fmt.Fprint(columns, Inert(row.Key))
		for _, count := range []int{row.Compliant, row.Breach, row.Unverified} {
			fmt.Fprint(columns, "\t", count)
			if share := percentage(count, row); share != "" {
				fmt.Fprintf(columns, " (%s%%)", share)
			}
		}
		fmt.Fprintf(columns, "\t%d\n", row.Unread)
	}
	_ = columns.Flush() // A builder takes any write.
	for line := range strings.Lines(table.String()) {
		p.line("  %s", strings.TrimSuffix(line, "\n"))
	}
}

// percentage is empty when the key applies to no resource. Only all is 100, and only none is 0.
func percentage(count int, of analyze.Compliance) string {
	total := of.Compliant + of.Breach + of.Unverified
	if total == 0 {
		return ""
	}
	tenths := math.Round(1000 * float64(count) / float64(total))
	if 0 < count && count < total {
		tenths = min(max(tenths, 1), 999)
	}
	return strconv.FormatFloat(tenths/10, 'f', -1, 64)
}

type (
	auditJSON struct {
		Repositories []auditedJSON    `json:"repositories"`
		Compliance   []complianceJSON `json:"compliance"`
	}
	auditedJSON struct {
		Repository string           `json:"repository"`
		Commit     string           `json:"commit"`
		Complete   bool             `json:"complete"`
		Roots      []string         `json:"roots"`
		Findings   []findingJSON    `json:"findings"`
		Compliance []complianceJSON `json:"compliance"`
		Skipped    []skipJSON       `json:"skipped"`
	}
)

// AuditJSON prints an audit for scripts.
func AuditJSON(w io.Writer, repositories []AuditedRepository) error {
	c := converter{TreePaths{}}
	return writeJSON(w, auditJSON{
		Compliance: each(totalCompliance(repositories), complianceAsJSON),
		Repositories: each(repositories, func(r AuditedRepository) auditedJSON {
			return auditedJSON{
				Repository: r.Name, Commit: r.Commit, Complete: !r.Incomplete(), Roots: append([]string{}, r.Roots...),
				Findings: each(r.Findings, c.finding), Compliance: each(r.Compliance, complianceAsJSON), Skipped: each(r.Skipped, c.skip),
			}
		}),
	})
}
