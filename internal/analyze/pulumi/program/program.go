// Package program is the contract between the reading of a Pulumi program's source and the engine that it would talk
// to. Package load runs a program against a Host, and package edit rewrites one.
package program

import "github.com/tagtrace/tagtrace/internal/analyze/model"

// Program says where a project's code is.
type Program struct {
	// Runtime is the name in Pulumi.yaml: nodejs, python, go or yaml. Any other is skipped, with a reason.
	Runtime string
	// Dir is the folder of Pulumi.yaml, and Main its "main" setting: a file or folder relative to Dir, or empty.
	Dir, Main string
}

// Result is what a run leaves behind, besides its calls to the Host.
type Result struct {
	// Files are the sorted paths that the run depended on.
	Files   []string
	Skipped []model.Skip
}

// Host stands in for the engine during one run of one stack.
type Host interface {
	// Explains reports whether each unknown value should say why it is.
	Explains() bool
	// ProjectName and StackName give the names, or Unknown.
	ProjectName() model.Value
	StackName() model.Value
	// Config looks a setting up. The namespace is empty for the project's own. With Yes, the value is as the file
	// structures it, with its trails; a secure one is Unknown and Sensitive.
	Config(namespace, key string) (model.Value, model.Answer)
	// Address names a resource that is about to be registered, and so has no Args yet. It becomes the Owner of the
	// resource's Setting and Argument steps.
	Address(resource *Registration) string
	// Register follows Address, with the same pointer. It returns the resource as the program sees it: an Object whose
	// Ref.Resource is the address, and whose fields are asked for in camelCase.
	Register(resource *Registration) model.Value
	// Resend follows Register, with the same pointer, when the SDK reads a map only after it has changed, or when a hook
	// for the stack reaches a resource that was registered before it. The hook may be nil.
	Resend(resource *Registration, changes []Change, hook Hook)
	// Overtake tells of a read that the run got wrong, since the program changes what is read before the reader runs.
	// The host then runs the program again, and answers IsOvertaken with true.
	Overtake(read DelayedRead)
	IsOvertaken(read DelayedRead) bool
	// Invoke calls a provider function, such as aws / "" / getDefaultTags. Unknown is always a right answer.
	Invoke(function Type, args model.Value, options Options) model.Value
	// DeclareSecret tells of a scalar or an unknown that the program has made a secret.
	DeclareSecret(secret model.Value)
	// StackHook adds a hook for all that is registered from now on. A call into a package that cannot be read, and
	// that may register one, arrives here too, as a Transform whose result is always Unknown.
	StackHook(kind HookKind, hook Hook)
}

// Change is a property that the SDK finds other than it was when its resource was made. Null stands for none.
type Change struct {
	Property string
	From, To model.Value
}

// DelayedRead is a read by code that runs later than it is written, such as a callback of apply.
type DelayedRead struct {
	// By is the call that hands the code over.
	By model.Range
	// Variable or Key is what is read. A collection that is read whole goes by its first key.
	Variable, Key string
	IsWhole       bool
}

// HookKind tells the two generations of hook apart, since they differ in reach.
type HookKind uint8

// The kinds of hook.
const (
	// Transformation runs inside the program's process.
	Transformation HookKind = iota
	// Transform is run by the engine.
	Transform
)

// Hook is a function of the program's that rewrites resources. It can be called until the run ends.
type Hook interface {
	// Apply takes and returns properties in the form of Registration.Args. The result is Unknown when the hook cannot
	// be evaluated, and is props when the hook declines. A Null property is one that the type has and is not given.
	// The second result has the lists of paths that the hook may give as the option replaceOnChanges.
	Apply(token string, name, props model.Value) (result model.Value, replaceOn []model.Value)
	// At is where the hook was registered.
	At() model.Range
}

// Type names a class or function of a provider's SDK, the same in every language.
type Type struct {
	// Package is as in a token: aws, eks, azure-native.
	Package string
	// Module is in lower case with slashes, and empty at the package's top: ec2, apps/v1, containerservice/v20240101.
	Module string
	// Name is the class, such as LaunchTemplate or Provider, or the function in camelCase.
	Name string
}

// Registration is a resource, provider or component as the program makes it.
type Registration struct {
	// Type is zero for a component of the project's own, which has a Token instead.
	Type  Type
	Token string
	Name  model.Value
	// Args is a Map, which may be open. Property names are camelCase in every language. The keys of a data map, which
	// is a map under a property for which IsDataMap holds, stay as written. A property set to null is left out.
	// The Origin of each property ends in a Setting step, whose range is the property's name and value.
	// A resource among the values is what Register returned for it.
	Args    model.Value
	Options Options
	// Unused are the tags and labels that a component of the project's own is given and never reads. The Origin of
	// each is its Argument step.
	Unused []model.Entry

	// Block names the declaration within its file. At is the whole call or YAML entry, which is how package edit finds
	// it, and Header its first line. For a component of the project's own they are the call that makes it.
	Block      string
	Header, At model.Range
	// Callers are the calls that led here, innermost first.
	Callers []model.Range
	// MayNotExist is set when the program gets here only on one side of a condition that is unknown.
	MayNotExist bool
	// Within is the address of the project's own component whose constructor is running, if any.
	Within string
}

// Options are a resource's options.
type Options struct {
	// Parent and Provider are what Register returned for them, Null when not given, and otherwise Unknown.
	Parent, Provider model.Value
	// Providers holds the values of the option, whether it is a list or a map. One may be Unknown.
	Providers []model.Value
	// IgnoreChanges is a List of paths, Null or Unknown. Version is a String, Null or Unknown.
	IgnoreChanges, Version model.Value
	// ReplaceOnChanges is a List of paths or Unknown where it is seen to be given, and otherwise Null.
	ReplaceOnChanges model.Value
	// Transformations and Transforms are in order. A list that cannot be read is one hook whose result is Unknown.
	Transformations, Transforms []Hook
	// Others is a Map of all but IgnoreChanges and the hooks. Only a traced run gives it.
	Others model.Value
	// Unreadable is set when there may be options beyond those listed. Those not seen are then Unknown, not Null, but
	// no hook is made up for them.
	Unreadable bool
}

// ValueState is what a value may be, other than a map that is at hand.
type ValueState uint8

// The things that it may be.
const (
	// MayBeNull is None, nil, null or undefined.
	MayBeNull ValueState = 1 << iota
	// MayBePending is a promise, a coroutine or an output.
	MayBePending
	// MayBePromise narrows that to the first two.
	MayBePromise
)
