package programtest

import "strings"

// Language wraps a few statements into a whole program.
type Language struct {
	Runtime, File string
	frame         string
}

// The languages. In each but YAML, pulumi, aws and config are ready for use, and env gives an unknown string.
var (
	TypeScript = Language{"nodejs", "index.ts", `import * as pulumi from "@pulumi/pulumi"; import * as aws from "@pulumi/aws"; ` +
		"const config = new pulumi.Config(), env = process.env.X;\nBODY\n"}
	Python = Language{"python", "__main__.py", "import os, pulumi, pulumi_aws as aws; config = pulumi.Config(); env = os.getenv('X')\nBODY\n"}
	Go     = Language{"go", "main.go", `package main; import ("cmp"; "fmt"; "maps"; "os"; "strings"; "example.com/lib"; ` +
		`"github.com/pulumi/pulumi/sdk/v3/go/pulumi"; "github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"; ` +
		`"github.com/pulumi/pulumi-aws/sdk/v6/go/aws"; "github.com/pulumi/pulumi-aws/sdk/v6/go/aws/s3"); var env = os.Getenv("X"); ` +
		"func main() { pulumi.Run(func(ctx *pulumi.Context) error {\nBODY\nreturn nil }) }\nDECLARATIONS\n"}
	YAML = Language{"yaml", "Pulumi.yaml", "name: shop\nBODY\n"}
)

// Program makes a program whose second line is the first of body. In Go, what follows a line of --- is declarations.
func (l Language) Program(body string) Files {
	body, declarations, _ := strings.Cut(strings.TrimPrefix(body, "\n"), "\n---\n")
	return Files{l.File: strings.NewReplacer("BODY", body, "DECLARATIONS", declarations).Replace(l.frame)}
}

// Run evaluates Program.
func (l Language) Run(body string) *Engine { return Run(l.Program(body), l.Runtime, ".") }
