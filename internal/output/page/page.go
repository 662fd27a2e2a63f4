// Package page writes a report or a schema as one HTML page that needs no network. All of
// it but the search boxes, the copy buttons and the heat map's tips works without JavaScript.
//
// Users' text passes through html/template, and the page's content security
// policy lets no script run but its own.
package page

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"math"
	"path/filepath"
	"slices"

	"hitucc/internal/analysis/keys"
	"hitucc/internal/analysis/profile"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/names"
	"hitucc/internal/output/profilereport"
)

//go:embed templates *.css *.js
var files embed.FS

// Format is the name of the page among the output formats.
const Format = "html"

// maxListed is the most dependencies in one list of the page.
const maxListed = 1000

// view is what the templates see.
type view struct {
	profile.Subject
	Run      Run
	Complete bool
	Width    int // columns in use
	Keys     *profile.Keys
	Spelling names.Spelling

	// The rest is unset on a page of keys alone.
	Profile *profile.Report
	Rules   listed[profile.Rule]
	Near    listed[profile.Dependency]
	Map     *heatMap
	// These follow from others, and are shown only in answer to a search.
	ImpliedRules listed[profile.Rule]
	ImpliedNear  listed[profile.Dependency]

	Representatives *representatives
}

// listed is the head of a list.
type listed[T any] struct {
	Head  []T
	Total int
}

func list[T any](all []T) listed[T] { return listed[T]{all[:min(len(all), maxListed)], len(all)} }

// Cut reports whether the head is not all.
func (l listed[T]) Cut() bool { return len(l.Head) < l.Total }

// Profile writes the page of a whole profile.
func Profile(w io.Writer, r *profile.Report, run Run) error {
	return write(w, view{
		Subject: r.Subject, Run: run, Complete: r.Complete, Width: len(r.Columns), Keys: r.Keys, Spelling: r.Spelling,
		Profile: r, Rules: list(r.Rules()), Near: list(r.NearDependencies()), Map: newHeatMap(r), Representatives: newRepresentatives(r),
		ImpliedRules: list(r.ImpliedRules()), ImpliedNear: list(r.ImpliedNear()),
	})
}

// Keys writes the page of a search for keys, by the given release.
func Keys(w io.Writer, o *keys.Outcome, version string, run Run) error {
	digest, err := profile.DigestKeys(o)
	if err != nil {
		return err
	}
	return write(w, view{
		Subject: profile.Subject{Record: o.Record(version), Rows: o.Folded.Rows}, Complete: o.Complete, Width: o.Width(),
		Run: run, Keys: digest, Spelling: names.Spell(names.AllValid(o.Table.Names)),
	})
}

// frame starts the template of a page, with the functions that all pages use. The page's
// own styles and scripts follow those of all.
func frame(name string, own ...string) *template.Template {
	joined := map[string]string{} // by extension
	for _, file := range append([]string{"page.css", "lists.css", "query.js", "search.js"}, own...) {
		joined[filepath.Ext(file)] += string(fault.Must(files.ReadFile(file)))
	}
	style, script := joined[".css"], joined[".js"]
	digest := sha256.Sum256([]byte(script))
	return template.New(name).Funcs(template.FuncMap{
		"style":      func() template.CSS { return template.CSS(style) },
		"script":     func() template.JS { return template.JS(script) },
		"scriptHash": func() string { return base64.StdEncoding.EncodeToString(digest[:]) },
		"text":       names.Printable,
		"number":     profilereport.Number,
		"counted":    names.Plural,
	})
}

func write(w io.Writer, v view) error {
	t, err := frame("page.html", "heatmap.css", "representatives.css", "heatmap.js", "copy.js").Funcs(template.FuncMap{
		"column":         v.shown,
		"field":          func(name string) string { return v.Spelling.Record([]string{name}) },
		"next":           func(i int) int { return i + 1 },
		"base":           filepath.Base,
		"percent":        profilereport.Percent,
		"title":          profilereport.Title,
		"aboutKeys":      profilereport.AboutKeys,
		"aboutSearch":    profilereport.AboutSearch,
		"aboutSummaries": profilereport.AboutSummaries,
		"notes":          profilereport.Notes,
		"kind":           profilereport.Kind,
		"benefit":        profilereport.Benefit,
		"settings":       settings,
		"largest":        slices.Max[[]int],
		"share":          func(part, whole int) float64 { return math.Floor(1000*float64(part)/float64(max(whole, 1))) / 10 },
		"hundredths":     func(x float64) int { return int(100 * x) },
		"standardError":  func(x float64) string { return fmt.Sprintf("%.1f%%", 100*x) },
	}).ParseFS(files, "templates/*.html")
	if err != nil {
		return err
	}
	return t.Execute(w, v)
}
