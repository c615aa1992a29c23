package required

import (
	"github.com/tagtrace/tagtrace/internal/analyze/lint"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// unappliedDefaultsAdvice warns where the advice is to change defaults that the provider gives only to new resources.
func unappliedDefaultsAdvice(group lint.Group) model.Text {
	for _, f := range group {
		if _, isUnapplied := f.Resource.Provider.Unapplied[model.DefaultsAlone]; isUnapplied && f.IsShared && !offerOf(f.Met).IsMap() {
			return model.Say("With %s, a change to %s alone updates no resource that already exists. For those, upgrade to version 6 or later, or set their own tags.",
				lint.PackageInUse(f.Resource.Provider.Package), model.Term("default_tags"))
		}
	}
	return nil
}
