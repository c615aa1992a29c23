package load

import (
	"path"

	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/ir"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/lang/golang"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/lang/python"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/lang/typescript"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/lang/yaml"
	"github.com/tagtrace/tagtrace/internal/analyze/pulumi/once"
)

// Cache holds parsed files by path and content. It is safe for concurrent use, and can serve many repositories.
type Cache struct{ files, opened once.Map[content, *ir.File] }

type content struct{ path, text string }

// NewCache makes an empty cache.
func NewCache() *Cache { return &Cache{} }

func (c *Cache) lower(file, text string) *ir.File {
	return c.files.Get(content{file, text}, func() *ir.File { return frontEnd(file)(file, text) })
}

func (c *Cache) lowerOpened(file, text string) *ir.File {
	return c.opened.Get(content{file, text}, func() *ir.File { return yaml.LowerOpened(file, text) })
}

func frontEnd(file string) func(path, text string) *ir.File {
	switch extension := path.Ext(file); {
	case extension == ".py":
		return python.Lower
	case extension == ".go":
		return golang.Lower
	case extension == ".yaml" || extension == ".yml" || path.Base(file) == "Main.json":
		return yaml.Lower
	case extension == ".json":
		return yaml.LowerData
	}
	return typescript.Lower
}
