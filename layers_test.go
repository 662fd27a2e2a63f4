package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// layers lists the folders of each layer, from the top. docs/architecture.md says what they hold.
var layers = [][]string{
	{".", "bench"},
	{"internal/cli"},
	{"rank"},
	{"internal/output"},
	{"internal/analysis"},
	{"internal/source"},
	{"internal/engine"},
	{"phase1", "phase2"},
	{"internal/spread"},
	{"encode", "collective", "slurm", "internal/cluster"},
	{"internal/core"},
	{"internal/base"},
}

// testSupport stands beside the layers: it may import what it helps to test, and only tests import it.
const testSupport = "internal/testing"

func within(dir string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return dir == folder || strings.HasPrefix(dir, folder+"/") })
}

func layerOf(dir string) int {
	return slices.IndexFunc(layers, func(folders []string) bool { return within(dir, folders...) })
}

// breach says why a package must not have an import, or returns "".
func breach(dir, imported string) string {
	to, own := strings.CutPrefix(imported, "hitucc/")
	switch {
	case strings.HasPrefix(imported, "github.com/urfave/cli") && !within(dir, "internal/cli", "bench"):
		return "only a command line has flags"
	case imported == "C" && dir != "internal/cluster/mpi":
		return "one package has cgo"
	case !own:
		return ""
	case layerOf(to) < layerOf(dir):
		return "imports point down only"
	case within(dir, "phase1") && within(to, "phase2") || within(dir, "phase2") && within(to, "phase1"):
		return "the phases do not know each other"
	case to == "internal/base/option" && layerOf(dir) >= layerOf("internal/engine"):
		return "the engine and what is below it know no options"
	case dir == "rank" && strings.HasPrefix(to, "internal/source/"):
		return "formats are behind source.Source"
	}
	return ""
}

func TestBreachesAreSeen(t *testing.T) {
	for _, c := range [][2]string{
		{"internal/engine", "hitucc/internal/source"}, {"internal/analysis/profile", "hitucc/internal/output/keyreport"},
		{"phase2", "hitucc/phase1"}, {"internal/analysis/verify", "github.com/urfave/cli/v2"}, {"collective", "C"},
		{"encode", "hitucc/internal/base/option"}, {"rank", "hitucc/internal/source/delimited"}, {"encode", "hitucc/internal/testing/brute"},
	} {
		if breach(c[0], c[1]) == "" {
			t.Errorf("%s may import %s", c[0], c[1])
		}
	}
}

// eachFile parses the product's Go files, whatever their build tags.
func eachFile(t *testing.T, visit func(name string, file *ast.File)) {
	err := filepath.WalkDir(".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (within(name, testSupport, "build", "dist") || entry.Name() == "testdata" || strings.HasPrefix(entry.Name(), ".") && name != "."):
			return filepath.SkipDir
		case !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, 0)
		if err == nil {
			visit(name, file)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestImportsKeepToTheLayers(t *testing.T) {
	eachFile(t, func(name string, file *ast.File) {
		if layerOf(path.Dir(name)) < 0 {
			t.Errorf("%s is in no layer", name)
		}
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			if why := breach(path.Dir(name), imported); why != "" {
				t.Errorf("%s imports %s, but %s", name, imported, why)
			}
		}
	})
}

func TestOnlyTheCommandLineSpellsFlags(t *testing.T) {
	flag := regexp.MustCompile(`(?:^|[^\w-])(--[a-z][a-z-]+|-o\b)`)
	eachFile(t, func(name string, file *ast.File) {
		ast.Inspect(file, func(node ast.Node) bool {
			if text, ok := node.(*ast.BasicLit); ok && !within(path.Dir(name), "internal/cli", "bench") {
				if found := flag.FindStringSubmatch(text.Value); found != nil && found[1] != "--mpi" { // that one is srun's
					t.Errorf("%s spells %s; format an option.Name, or leave the advice to internal/cli", name, found[1])
				}
			}
			return true
		})
	})
}
