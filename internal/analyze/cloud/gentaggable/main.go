// Command gentaggable writes the tables of tagged and labeled resource types from the providers' own schemas. It needs
// terraform on the PATH, which installs each provider in the way that its CLI configuration says.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"

	tfjson "github.com/hashicorp/terraform-json"
)

// samples are the releases that are read, each provider's oldest first.
var samples = []release{
	{"aws", "3.74.1"},
	{"aws", "4.0.0"},
	{"aws", "4.67.0"},
	{"aws", "5.100.0"},
	{"aws", "6.46.0"},
	{"azurerm", "4.74.0"},
	{"google", "7.33.0"},
}

// kubernetesSample is read apart, since its labels are not cloud tags.
var kubernetesSample = release{"kubernetes", "3.1.0"}

type release struct{ provider, version string }

func main() {
	if len(os.Args) != 3 {
		log.Fatal(usage)
	}
	var output []byte
	switch os.Args[1] {
	case "clouds":
		var rows table
		for _, sample := range samples {
			rows.add(sample, mustRead(sample).ResourceSchemas)
		}
		output = rows.format()
	case "kubernetes":
		output = labelTable(kubernetesSample, mustRead(kubernetesSample).ResourceSchemas)
	case "beta":
		output = fromCheckout("GOOGLE_BETA_SOURCE", betaTable)
	case "awscc":
		output = fromCheckout("AWSCC_SOURCE", awsccTable)
	case "ordered":
		output = fromCheckout("AWSCC_ORDERED_SOURCE", orderedTable)
	case "secrets":
		output = secretTable()
	default:
		log.Fatal(usage)
	}
	if err := os.WriteFile(os.Args[2], output, 0o644); err != nil {
		log.Fatal(err)
	}
}

const usage = "usage: gentaggable clouds|beta|awscc|ordered|kubernetes|secrets OUTPUT"

// fromCheckout makes a table from the provider's source, which is in the folder that an environment variable names.
func fromCheckout(variable string, table func(source string) ([]byte, error)) []byte {
	output, err := table(os.Getenv(variable))
	if err != nil {
		log.Fatalf("%s: %v", variable, err)
	}
	return output
}

func mustRead(sample release) *tfjson.ProviderSchema {
	schema, err := providerSchema(context.Background(), sample)
	if err != nil {
		log.Fatalf("hashicorp/%s %s: %v", sample.provider, sample.version, err)
	}
	return schema
}

const probe = `terraform {
  required_providers {
    %[1]s = { source = "hashicorp/%[1]s", version = %[2]q }
  }
}
`

func providerSchema(ctx context.Context, sample release) (*tfjson.ProviderSchema, error) {
	dir, err := os.MkdirTemp("", "gentaggable")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	terraform := func(args ...string) ([]byte, error) {
		command := exec.CommandContext(ctx, "terraform", args...)
		command.Dir, command.Stderr = dir, os.Stderr
		return command.Output()
	}

	config := fmt.Appendf(nil, probe, sample.provider, sample.version)
	if err := os.WriteFile(filepath.Join(dir, "main.tf"), config, 0o644); err != nil {
		return nil, err
	}
	if _, err := terraform("init", "-input=false"); err != nil {
		return nil, fmt.Errorf("terraform init: %w", err)
	}
	output, err := terraform("providers", "schema", "-json")
	if err != nil {
		return nil, fmt.Errorf("terraform providers schema: %w", err)
	}
	var providers tfjson.ProviderSchemas
	if err := json.Unmarshal(output, &providers); err != nil {
		return nil, err
	}
	for _, only := range providers.Schemas {
		return only, nil
	}
	return nil, fmt.Errorf("no schema in %q", output)
}
