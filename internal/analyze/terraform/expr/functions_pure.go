package expr

import (
	"encoding/base64"
	"encoding/hex"
	"errors"
	"strings"

	"github.com/hashicorp/go-cty-funcs/cidr"
	"github.com/hashicorp/go-cty-funcs/crypto"
	"github.com/hashicorp/go-cty-funcs/encoding"
	"github.com/hashicorp/go-cty-funcs/uuid"
	yaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// pureFunctions give the same result for the same wholly known arguments. Those that do not, such as timestamp, are
// volatile builtins.
var pureFunctions = map[string]function.Function{
	"abs":              stdlib.AbsoluteFunc,
	"base64decode":     encoding.Base64DecodeFunc,
	"base64encode":     encoding.Base64EncodeFunc,
	"base64sha256":     base64Digest(crypto.Sha256Func),
	"base64sha512":     base64Digest(crypto.Sha512Func),
	"ceil":             stdlib.CeilFunc,
	"chomp":            stdlib.ChompFunc,
	"chunklist":        stdlib.ChunklistFunc,
	"cidrcontains":     cidrContainsFunc,
	"cidrhost":         cidr.HostFunc,
	"cidrnetmask":      cidr.NetmaskFunc,
	"cidrsubnet":       cidr.SubnetFunc,
	"cidrsubnets":      cidr.SubnetsFunc,
	"csvdecode":        stdlib.CSVDecodeFunc,
	"endswith":         stringTest(strings.HasSuffix),
	"floor":            stdlib.FloorFunc,
	"format":           stdlib.FormatFunc,
	"formatdate":       stdlib.FormatDateFunc,
	"formatlist":       stdlib.FormatListFunc,
	"indent":           stdlib.IndentFunc,
	"jsondecode":       stdlib.JSONDecodeFunc,
	"jsonencode":       stdlib.JSONEncodeFunc,
	"log":              stdlib.LogFunc,
	"lower":            stdlib.LowerFunc,
	"max":              stdlib.MaxFunc,
	"md5":              crypto.Md5Func,
	"min":              stdlib.MinFunc,
	"parseint":         stdlib.ParseIntFunc,
	"pow":              stdlib.PowFunc,
	"regex":            stdlib.RegexFunc,
	"regexall":         stdlib.RegexAllFunc,
	"replace":          replaceFunc,
	"reverse":          stdlib.ReverseListFunc,
	"rsadecrypt":       crypto.RsaDecryptFunc,
	"setintersection":  stdlib.SetIntersectionFunc,
	"setsubtract":      stdlib.SetSubtractFunc,
	"setunion":         stdlib.SetUnionFunc,
	"sha1":             crypto.Sha1Func,
	"sha256":           crypto.Sha256Func,
	"sha512":           crypto.Sha512Func,
	"signum":           stdlib.SignumFunc,
	"sort":             stdlib.SortFunc,
	"split":            stdlib.SplitFunc,
	"startswith":       stringTest(strings.HasPrefix),
	"strcontains":      stringTest(strings.Contains),
	"strrev":           stdlib.ReverseFunc,
	"substr":           stdlib.SubstrFunc,
	"sum":              sumFunc,
	"textdecodebase64": textDecodeFunc,
	"textencodebase64": textEncodeFunc,
	"timeadd":          stdlib.TimeAddFunc,
	"timecmp":          timeCompareFunc,
	"title":            stdlib.TitleFunc,
	"transpose":        transposeFunc,
	"trim":             stdlib.TrimFunc,
	"trimprefix":       stdlib.TrimPrefixFunc,
	"trimspace":        stdlib.TrimSpaceFunc,
	"trimsuffix":       stdlib.TrimSuffixFunc,
	"upper":            stdlib.UpperFunc,
	"urldecode":        urlDecodeFunc,
	"urlencode":        encoding.URLEncodeFunc,
	"uuidv5":           uuid.V5Func,
	"yamldecode":       yaml.YAMLDecodeFunc,
	"yamlencode":       yaml.YAMLEncodeFunc,
}

func define(result cty.Type, params []cty.Type, impl func(args []cty.Value) (cty.Value, error)) function.Function {
	spec := function.Spec{
		Type: function.StaticReturnType(result),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) { return impl(args) },
	}
	for _, param := range params {
		spec.Params = append(spec.Params, function.Parameter{Type: param})
	}
	return function.New(&spec)
}

func stringTest(test func(text, part string) bool) function.Function {
	return define(cty.Bool, []cty.Type{cty.String, cty.String}, func(args []cty.Value) (cty.Value, error) {
		return cty.BoolVal(test(args[0].AsString(), args[1].AsString())), nil
	})
}

func base64Digest(hexDigest function.Function) function.Function {
	return define(cty.String, []cty.Type{cty.String}, func(args []cty.Value) (cty.Value, error) {
		digest, err := hexDigest.Call(args)
		if err != nil {
			return cty.NilVal, err
		}
		raw, err := hex.DecodeString(digest.AsString())
		return cty.StringVal(base64.StdEncoding.EncodeToString(raw)), err
	})
}

// replaceFunc takes a search string between slashes as a regular expression.
var replaceFunc = define(cty.String, []cty.Type{cty.String, cty.String, cty.String}, func(args []cty.Value) (cty.Value, error) {
	if search := args[1].AsString(); len(search) > 1 && search[0] == '/' && search[len(search)-1] == '/' {
		return stdlib.RegexReplace(args[0], cty.StringVal(search[1:len(search)-1]), args[2])
	}
	return stdlib.Replace(args[0], args[1], args[2])
})

var sumFunc = define(cty.Number, []cty.Type{cty.List(cty.Number)}, func(args []cty.Value) (cty.Value, error) {
	if args[0].LengthInt() == 0 {
		return cty.NilVal, errors.New("nothing to sum")
	}
	total := cty.Zero
	for _, number := range args[0].Elements() {
		total = total.Add(number)
	}
	return total, nil
})

var stringLists = cty.Map(cty.List(cty.String))

var transposeFunc = define(stringLists, []cty.Type{stringLists}, func(args []cty.Value) (cty.Value, error) {
	holders := map[string][]cty.Value{}
	for key, list := range args[0].Elements() {
		for _, item := range list.Elements() {
			holders[item.AsString()] = append(holders[item.AsString()], key)
		}
	}
	if len(holders) == 0 {
		return cty.MapValEmpty(cty.List(cty.String)), nil
	}
	transposed := map[string]cty.Value{}
	for item, keys := range holders {
		transposed[item] = cty.ListVal(keys)
	}
	return cty.MapVal(transposed), nil
})
