package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const providerCode = `package aws

var resources = map[string]*schema.Resource{
	"aws_thing": resourceThing(),
}

func tagsForceNew() *schema.Schema {
	return &schema.Schema{Type: schema.TypeMap, Optional: true, ForceNew: true}
}

func resourceThing() *schema.Resource {
	thing := &schema.Resource{Schema: map[string]*schema.Schema{"name": {Type: schema.TypeString}, FIELD}}
	LATER
	return thing
}
`

// cloneOf makes a repository with a release for each field and later statement, from 1.0.0 on.
func cloneOf(t *testing.T, releases ...[2]string) string {
	clone := t.TempDir()
	run := func(args ...string) {
		if output, err := git(clone, append([]string{"-c", "user.name=a", "-c", "user.email=a@example.com"}, args...)...).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
	}
	run("init")
	for i, release := range releases {
		write(t, filepath.Join(clone, "aws", "thing.go"), strings.NewReplacer("FIELD", release[0], "LATER", release[1]).Replace(providerCode))
		run("add", ".")
		run("commit", "--allow-empty", "-m", "release")
		run("tag", "v1."+string(rune('0'+i))+".0")
	}
	return clone
}

func write(t *testing.T, file, text string) {
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func TestTablesSayOnlyWhatReleasesShow(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "names.tsv", "")
	clone := cloneOf(t,
		[2]string{}, [2]string{},
		[2]string{"", `if flag { thing.Schema["tags"] = tagsForceNew() }`},
		[2]string{`"tags": tagsForceNew()`},
		[2]string{`"tags": {Type: schema.TypeMap, Optional: true}`},
	)
	if err := generate("names.tsv", []string{"aws=" + clone}); err != nil {
		t.Fatal(err)
	}
	for file, want := range map[string]string{"untagged.tsv": "\naws_thing\t-\t1.2\t1.3\n", "replacing.tsv": "\naws_thing\ttags\tyes\t-\t1.4\t1.4\n"} {
		if table, err := os.ReadFile(file); err != nil || !strings.HasSuffix(string(table), want) {
			t.Errorf("%s does not end in %q:\n%s%v", file, want, table, err)
		}
	}

	write(t, "aws-1.1.0.json", `{"provider_schemas": {"aws": {"resource_schemas": {"aws_thing": {"block": {"attributes": {"tags": {}}}}}}}}`)
	if err := generate("names.tsv", []string{"aws=" + clone, "aws-1.1.0.json"}); err == nil || !strings.Contains(err.Error(), "aws_thing 1.1.0") {
		t.Errorf("a schema that contradicts the source: got %v", err)
	}
}
