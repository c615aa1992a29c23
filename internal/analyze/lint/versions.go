package lint

import "github.com/tagtrace/tagtrace/internal/analyze/model"

// PackageInUse names a provider with its version, and the place that sets that.
func PackageInUse(used model.Package) model.Text {
	return model.Say("%s %s%s", model.Quote(used.Name), model.Quote(used.Written), VersionPlace(used))
}

// VersionPlace gives, in brackets, the place that sets a package's version.
func VersionPlace(used model.Package) model.Text {
	if len(used.Sources) == 0 {
		return nil
	}
	return model.Say(" (%s)", model.Position(used.Sources[len(used.Sources)-1]))
}

// UpgradeAdvice is nil when no version has the fix. Fixed is a version of the kind that used.Versions are.
func UpgradeAdvice(used model.Package, fixed model.Version) model.Text {
	if fixed == (model.Version{}) {
		return nil
	}
	if used.FirstBuiltOn != nil {
		release, isKnown := used.FirstBuiltOn(fixed)
		if !isKnown {
			return model.Say("Upgrade %s to a release that is built on "+fixed.String()+" or later of its Terraform provider.", model.Quote(used.Name))
		}
		fixed = release
	}
	if used.Upgrade == nil {
		return model.Say("Upgrade %s to "+fixed.String()+" or later.", model.Quote(used.Name))
	}
	return model.Say("Upgrade to "+fixed.String()+" or later, with %s.", model.Quote(used.Upgrade(fixed)))
}

// versionInUse names the code as well, since the comment may be on the lock file.
func versionInUse(used model.Package, code model.Range) model.Text {
	if used.Written == "" {
		return nil
	}
	text := model.Say("%s %s", model.Quote(used.Name), model.Quote(used.Written))
	if len(used.Sources) > 0 {
		text = model.Say("%s (%s)", text, model.Position(used.Sources[0]))
	}
	return model.Say("The code at %s uses %s.", model.Position(code), text)
}
