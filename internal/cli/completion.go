package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"hitucc/internal/base/fault"
)

// The scripts are static, so that pressing Tab never starts the program, which
// inside a batch job could start MPI.
func completionCommand(env *Env) *cli.Command {
	return &cli.Command{
		Name:      "completion",
		Usage:     "print a shell's completion script",
		UsageText: "hitucc completion bash|zsh|fish",
		Hidden:    true,
		Action: func(c *cli.Context) error {
			script := map[string]func(io.Writer, *cli.Command){"bash": bashScript, "zsh": zshScript, "fish": fishScript}[c.Args().First()]
			if script == nil || c.NArg() != 1 {
				return fault.Inputf("name one shell: bash, zsh or fish")
			}
			return env.Write("", func(w io.Writer) error {
				script(w, asCommand(c.App))
				return nil
			})
		},
	}
}

// offer is a flag with the values to offer for it: its choices, or files, or none.
type offer struct {
	flagDoc
	choices []string
	files   bool
}

func offers(c *cli.Command) []offer {
	var all []offer
	for _, flag := range c.VisibleFlags() {
		o := offer{flagDoc: describe(flag)}
		switch flag := flag.(type) {
		case *fixedChoices:
			o.choices = flag.Choices
		case *cli.StringFlag:
			o.files = flag.TakesFile
		}
		o.files = o.files || slices.Contains([]string{"FILE", "DIR", "TABLE"}, o.value)
		all = append(all, o)
	}
	return all
}

func commandNames(root *cli.Command) string {
	var all []string
	for _, sub := range root.VisibleCommands() {
		all = append(all, sub.Name)
	}
	return strings.Join(all, " ")
}

// eachCase writes a case statement on a word, with an arm for each command and a last for the main job.
func eachCase(w io.Writer, root *cli.Command, word string, arm func(c *cli.Command)) {
	fmt.Fprintf(w, "  case %s in\n", word)
	for _, c := range append(root.VisibleCommands(), root) {
		if c == root {
			fmt.Fprint(w, "  *)\n")
		} else {
			fmt.Fprintf(w, "  %s)\n", c.Name)
		}
		arm(c)
		fmt.Fprint(w, "    ;;\n")
	}
	fmt.Fprint(w, "  esac\n")
}

func bashScript(w io.Writer, root *cli.Command) {
	fmt.Fprint(w, "_hitucc() {\n  local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD-1]} flags\n  COMPREPLY=()\n")
	eachCase(w, root, "${COMP_WORDS[1]}", func(c *cli.Command) {
		var flags []string
		fmt.Fprint(w, "    case $before in\n")
		for _, o := range offers(c) {
			flags = append(flags, o.names...)
			if o.choices != nil {
				fmt.Fprintf(w, "    %s) COMPREPLY=($(compgen -W '%s' -- \"$word\")); return ;;\n", strings.Join(o.names, "|"), strings.Join(o.choices, " "))
			}
		}
		fmt.Fprintf(w, "    esac\n    flags='%s'\n", strings.Join(flags, " "))
	})
	fmt.Fprintf(w, `  if [[ $word == -* ]]; then
    COMPREPLY=($(compgen -W "$flags" -- "$word"))
  elif ((COMP_CWORD == 1)); then
    local found
    while IFS= read -r found; do COMPREPLY+=("$found"); done < <(compgen -W '%s' -f -- "$word")
  fi
}
complete -o default -o filenames -F _hitucc hitucc
`, commandNames(root))
}

func zshScript(w io.Writer, root *cli.Command) {
	quote := strings.NewReplacer("'", `'\''`, `\`, `\\`, "[", `\[`, "]", `\]`, ":", `\:`).Replace
	fmt.Fprint(w, "#compdef hitucc\n_hitucc() {\n")
	eachCase(w, root, "$words[2]", func(c *cli.Command) {
		if c != root {
			fmt.Fprint(w, "    shift words; ((CURRENT--))\n")
		}
		fmt.Fprint(w, "    _arguments -S")
		for _, o := range offers(c) {
			var value string
			switch {
			case o.choices != nil:
				value = ":" + o.value + ":(" + strings.Join(o.choices, " ") + ")"
			case o.files:
				value = ":" + o.value + ":_files"
			case o.value != "":
				value = ":" + o.value + ": "
			}
			for _, name := range o.names {
				fmt.Fprintf(w, " \\\n      '*%s[%s]%s'", name, quote(o.usage), value)
			}
		}
		if c == root {
			fmt.Fprintf(w, " \\\n      '1:table or command:{_files; compadd %s}'", commandNames(root))
		}
		fmt.Fprint(w, " \\\n      '*:table:_files'\n")
	})
	fmt.Fprint(w, "}\nif [[ $funcstack[1] == _hitucc ]]; then _hitucc \"$@\"; else compdef _hitucc hitucc; fi\n")
}

func fishScript(w io.Writer, root *cli.Command) {
	quote := strings.NewReplacer("'", `\'`, `\`, `\\`).Replace
	for _, c := range append(root.VisibleCommands(), root) {
		when := "not __fish_seen_subcommand_from " + commandNames(root)
		if c != root {
			when = "__fish_seen_subcommand_from " + c.Name
			fmt.Fprintf(w, "complete -c hitucc -n __fish_use_subcommand -a %s -d '%s'\n", c.Name, quote(c.Usage))
		}
		for _, o := range offers(c) {
			fmt.Fprintf(w, "complete -c hitucc -n '%s'", when)
			for _, name := range o.names {
				if long, isLong := strings.CutPrefix(name, "--"); isLong {
					fmt.Fprint(w, " -l ", long)
				} else {
					fmt.Fprint(w, " -s ", name[1:])
				}
			}
			switch {
			case o.choices != nil:
				fmt.Fprintf(w, " -x -a '%s'", strings.Join(o.choices, " "))
			case o.files:
				fmt.Fprint(w, " -r")
			case o.value != "":
				fmt.Fprint(w, " -x")
			}
			fmt.Fprintf(w, " -d '%s'\n", quote(o.usage))
		}
	}
}
