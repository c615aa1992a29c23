package interp

import (
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/names"
)

const (
	// shownProperties is the type name of what a transformation gets, which has a key for every property, given or not.
	shownProperties = "<properties>"
	// shownResource is the path of the resource that a hook gets, of which only the type is known.
	shownResource = "<resource>"
)

func resourceOf(token string) value {
	resource := notNull
	resource.boxed = &foreign{origin: standard, pkg: token, path: shownResource}
	return resource
}

// customPackages have no components.
var customPackages = words("aws aws-native azure azure-native gcp google-native")

// isCustom reports whether a token is a provider's resource, and not a component.
func (in *interpreter) isCustom(token string) model.Answer {
	switch pkg, _, _ := strings.Cut(token, ":"); {
	case in.components[token]:
		return model.No
	case customPackages[pkg], strings.HasPrefix(token, names.ProviderPrefix):
		return model.Yes
	}
	return model.Maybe
}

// isOfClass reports whether the resources with a token are instances of one of the SDKs' classes.
func (in *interpreter) isOfClass(token string, wanted value) model.Answer {
	switch class, ok := wanted.boxed.(*foreign); {
	case !ok:
	case class.origin == provider && customPackages[class.pkg] && names.ResourceType(names.Token(class.typeOf())) != names.Token(class.typeOf()):
		return model.AnswerOf(names.Token(class.typeOf()) == token)
	case class.origin == core && class.last() == "CustomResource":
		return in.isCustom(token)
	case class.origin == core && class.last() == "ComponentResource":
		return opposite(in.isCustom(token))
	}
	return model.Maybe
}
