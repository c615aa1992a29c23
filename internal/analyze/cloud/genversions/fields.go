package main

import (
	"go/ast"
	"go/token"
	"maps"
	"strconv"
	"strings"
)

// field is a resource, a block or an argument, as far as source shows it without being run.
type field struct {
	fields map[string]*field
	// open is set when it may have more fields than these. One that is open and has no kind is not known at all.
	open bool
	// kind is such as "TypeMap".
	kind               string
	forceNew, settable bool
	// doubted is set when it may not be there at all.
	doubted bool
}

// maxDepth bounds the blocks that are read, since some schemas nest themselves.
const maxDepth = 4

// schemaReader follows the declarations that make up one resource's schema.
type schemaReader struct {
	symbols map[symbol]*declaration
	files   []*sourceFile
	active  map[symbol]bool
}

// scope is the declaration that an expression is in.
type scope struct {
	pkg    string
	locals map[string][]ast.Expr
	depth  int
}

func readResource(symbols map[symbol]*declaration, entry symbol) resource {
	reader := &schemaReader{symbols: symbols, active: map[symbol]bool{}}
	schema := reader.declared(entry, 0)
	return resource{entry, schema, reader.files}
}

func (r *schemaReader) declared(name symbol, depth int) *field {
	declared := r.symbols[name]
	if declared == nil && name.pkg == "tftags" {
		declared = r.symbols[symbol{"tags", name.name}]
	}
	if declared == nil || r.active[name] {
		return &field{open: true}
	}
	r.files, r.active[name] = append(r.files, declared.file), true
	defer delete(r.active, name)
	in := scope{declared.pkg, map[string][]ast.Expr{}, depth}
	switch syntax := declared.syntax().(type) {
	case *ast.GenDecl:
		return r.value(syntax.Specs[0].(*ast.ValueSpec).Values[0], in)
	case *ast.FuncDecl:
		return r.result(syntax.Body, in)
	}
	return &field{open: true}
}

// result is what a function returns. Whatever it changes after making it may hang on a flag, and so is not known.
func (r *schemaReader) result(body *ast.BlockStmt, in scope) *field {
	var returned, changed []ast.Expr
	ast.Inspect(body, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncLit, *ast.CompositeLit:
			return false
		case *ast.ReturnStmt:
			returned = append(returned, node.Results...)
		case *ast.ExprStmt:
			changed = append(changed, node.X)
		case *ast.AssignStmt:
			for i, target := range node.Lhs {
				if name, isName := target.(*ast.Ident); isName && len(node.Lhs) == len(node.Rhs) {
					in.locals[name.Name] = append(in.locals[name.Name], node.Rhs[i])
				} else {
					changed = append(changed, target)
				}
			}
		}
		return true
	})
	if len(returned) != 1 {
		return &field{open: true}
	}
	result := r.value(returned[0], in)
	for _, target := range changed {
		result.forget(target)
	}
	return result
}

// forget unsettles what a statement may change.
func (f *field) forget(target ast.Expr) {
	switch target := target.(type) {
	case *ast.IndexExpr:
		if name, isNamed := fieldName(target.Index); isNamed {
			f.forgetName(name)
			if f.fields != nil {
				f.fields[name] = &field{open: true, doubted: true}
			}
		} else {
			f.open = true
		}
	case *ast.SelectorExpr:
		if _, isField := target.X.(*ast.IndexExpr); isField {
			f.forget(target.X)
		} else if target.Sel.Name == "ForceNew" || target.Sel.Name == "Schema" {
			*f = field{open: true}
		}
	default:
		f.open = true
	}
}

func (f *field) forgetName(name string) {
	for key, nested := range f.fields {
		if key == name {
			f.fields[key] = &field{open: true, doubted: true}
		} else {
			nested.forgetName(name)
		}
	}
}

func (r *schemaReader) value(expr ast.Expr, in scope) *field {
	switch expr := expr.(type) {
	case *ast.UnaryExpr:
		return r.value(expr.X, in)
	case *ast.FuncLit:
		return r.result(expr.Body, in)
	case *ast.CompositeLit:
		return r.literal(expr, in)
	case *ast.SelectorExpr:
		if pkg, isName := expr.X.(*ast.Ident); isName {
			return r.declared(symbol{pkg.Name, expr.Sel.Name}, in.depth)
		}
	case *ast.Ident:
		switch values := in.locals[expr.Name]; len(values) {
		case 0:
			return r.declared(symbol{in.pkg, expr.Name}, in.depth)
		case 1:
			return r.value(values[0], in)
		}
	case *ast.CallExpr:
		called := r.value(expr.Fun, in)
		// A function such as mergeSchemas gives the fields of its arguments, and perhaps more.
		if name := lastWord(expr.Fun); strings.EqualFold(name, "mergeSchemas") {
			called = &field{open: true, fields: map[string]*field{}}
			for _, argument := range expr.Args {
				maps.Copy(called.fields, r.value(argument, in).fields)
			}
		}
		return called
	}
	return &field{open: true}
}

func (r *schemaReader) literal(literal *ast.CompositeLit, in scope) *field {
	result := &field{}
	_, isMap := literal.Type.(*ast.MapType)
	if isMap {
		if in.depth++; in.depth > maxDepth {
			return &field{open: true}
		}
		result.fields = map[string]*field{}
	}
	for _, element := range literal.Elts {
		entry, isKeyed := element.(*ast.KeyValueExpr)
		if !isKeyed {
			return &field{open: true}
		}
		if isMap {
			if name, isNamed := fieldName(entry.Key); isNamed {
				result.fields[name] = r.value(entry.Value, in)
			} else {
				result.open = true
			}
			continue
		}
		key := lastWord(entry.Key)
		switch value := lastWord(entry.Value); key {
		case "Type":
			result.kind = value
		case "ForceNew":
			if value != "true" && value != "false" {
				return &field{open: true}
			}
			result.forceNew = value == "true"
		case "Optional", "Required":
			result.settable = result.settable || value != "false"
		case "Schema", "SchemaFunc", "Elem":
			nested := r.value(entry.Value, in)
			result.fields, result.open = nested.fields, nested.open
		}
	}
	return result
}

// lastWord is the last word of a name such as schema.TypeMap.
func lastWord(expr ast.Expr) string {
	switch expr := expr.(type) {
	case *ast.Ident:
		return expr.Name
	case *ast.SelectorExpr:
		return expr.Sel.Name
	}
	return ""
}

// fieldName reads a key of a schema. The AWS provider has constants for two that matter here.
func fieldName(key ast.Expr) (string, bool) {
	if text, isLiteral := key.(*ast.BasicLit); isLiteral && text.Kind == token.STRING {
		name, err := strconv.Unquote(text.Value)
		return name, err == nil
	}
	constant := lastWord(key)
	name, isKnown := map[string]string{"AttrTags": "tags", "AttrTagsAll": "tags_all"}[constant]
	return name, isKnown
}
