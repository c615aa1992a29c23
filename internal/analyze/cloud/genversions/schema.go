package main

import (
	"encoding/json"
	"os"

	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// readSchema notes which types of one release have the tag argument. It decodes names alone, since schemas are large.
func (f *findings) readSchema(provider string, version model.Version, file string) error {
	data, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	var printed struct {
		Providers map[string]struct {
			Resources map[string]struct {
				Block struct {
					Attributes map[string]struct{}
					Blocks     map[string]struct{} `json:"block_types"`
				}
			} `json:"resource_schemas"`
		} `json:"provider_schemas"`
	}
	if err := json.Unmarshal(data, &printed); err != nil {
		return err
	}
	f.sampled[provider] = append(f.sampled[provider], version)
	for _, schema := range printed.Providers {
		for name, resource := range schema.Resources {
			for _, argument := range tagArguments(provider) {
				_, isAttribute := resource.Block.Attributes[argument]
				_, isBlock := resource.Block.Blocks[argument]
				f.untagged.note(subject{provider, name, argument}, version, !isAttribute && !isBlock)
			}
		}
	}
	return nil
}
