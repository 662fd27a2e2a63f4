package cli

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"hitucc/internal/testing/mpitest"
)

func readDoc(t *testing.T, name string) string {
	text, err := os.ReadFile("../../docs/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestGuideShowsRealOutput(t *testing.T) {
	checkExamples(t, readDoc(t, "../README.md"), "../..")
	checkExamples(t, readDoc(t, "guide.md")+readDoc(t, "dependencies.md")+readDoc(t, "split.md"), "../../examples")
}

// checkExamples runs the console blocks of a text in a folder.
func checkExamples(t *testing.T, text, dir string) {
	examples := regexp.MustCompile("(?s)```console\n\\$ (.*?)\n(.*?)```").FindAllStringSubmatch(text, -1)
	if len(examples) == 0 {
		t.Fatal("the guide has no examples")
	}
	varying := regexp.MustCompile(`(?m)^done in .*$`)
	for _, example := range examples {
		shell := mpitest.Command(t, "sh", "-c", "exec 2>&1; "+example[1]) // as on a terminal
		shell.Dir = dir
		r := mpitest.Wait(t, shell)
		if varying.ReplaceAllString(r.Stdout, "") != varying.ReplaceAllString(example[2], "") {
			t.Errorf("the guide has\n%s\nbut the program gives %v", example[0], r)
		}
	}
}

func TestReferenceHasEveryFlag(t *testing.T) {
	reference := readDoc(t, "reference.md")
	for _, flag := range newApp(new(Env)).VisibleFlags() {
		if name := "`--" + flag.Names()[0]; !strings.Contains(reference, name+" ") && !strings.Contains(reference, name+"`") {
			t.Errorf("the reference lacks %s`", name)
		}
	}
}
