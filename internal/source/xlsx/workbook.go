package xlsx

import (
	"archive/zip"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"

	"hitucc/encode"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/names"
	"hitucc/internal/base/option"
)

// workbook is what the cells of all sheets refer to.
type workbook struct {
	archive  *zip.Reader
	left     allowance
	tick     func() error
	sheets   []sheet
	strings  encode.Values
	styles   []meaning
	from1904 bool
	former   bool
}

type sheet struct{ name, state, id, part string }

// relationship has the last word of a link's type, and the full path of its target.
type relationship struct{ id, kind, target string }

var errNoWorkbook = errors.New("no workbook")

// openWorkbook reads all but the sheets. Reading calls tick now and then, and stops at its error.
func openWorkbook(data *io.SectionReader, former bool, tick func() error) (*workbook, error) {
	archive, err := zip.NewReader(data, data.Size())
	if err != nil {
		return nil, err
	}
	w := &workbook{archive: archive, left: allowance(max(freeBytes, maxGrowth*data.Size())), tick: tick, former: former}
	if w.find("_rels/.rels") == nil {
		return nil, errNoWorkbook
	}
	roots, err := w.relationships("")
	if err != nil {
		return nil, err
	}
	main := targetOf(roots, "officeDocument")
	if path.Ext(main) != ".xml" {
		return nil, errNoWorkbook
	}
	if err := w.read(main, w.readMain); err != nil {
		return nil, err
	}
	if len(w.sheets) == 0 {
		return nil, errNoWorkbook
	}
	return w, w.readRelated(main)
}

func (w *workbook) readMain(p *part) error {
	return p.elements(func(start xml.StartElement) (err error) {
		switch {
		case p.at("workbookPr"):
			w.from1904, err = strconv.ParseBool(cmp.Or(strings.TrimSpace(attribute(start, "date1904")), "0"))
		case p.at("sheets", "sheet"):
			w.sheets = append(w.sheets, sheet{name: attribute(start, "name"), state: attribute(start, "state"), id: attribute(start, "id")})
		}
		if len(w.sheets) > maxLinks {
			return errManyLinks
		}
		return err
	})
}

// readRelated reads the parts that the main part points to, and keeps the sheets that have cells.
func (w *workbook) readRelated(main string) error {
	related, err := w.relationships(main)
	if target := targetOf(related, "sharedStrings"); target != "" && err == nil {
		err = w.read(target, w.readStrings)
	}
	if target := targetOf(related, "styles"); target != "" && err == nil {
		err = w.read(target, w.readStyles)
	}
	if err != nil {
		return err
	}
	worksheets := map[string]string{}
	for _, r := range related {
		if r.kind == "worksheet" {
			worksheets[r.id] = r.target
		}
	}
	for i := range w.sheets {
		w.sheets[i].part = worksheets[w.sheets[i].id]
	}
	if w.sheets = slices.DeleteFunc(w.sheets, func(s sheet) bool { return s.part == "" }); len(w.sheets) == 0 {
		return errors.New("it has no worksheet")
	}
	return nil
}

// relationships returns the links of the part with a path.
func (w *workbook) relationships(from string) (links []relationship, err error) {
	directory, name := path.Split(from)
	err = w.read(directory+"_rels/"+name+".rels", func(p *part) error {
		return p.elements(func(start xml.StartElement) error {
			if !p.at("Relationship") {
				return nil
			}
			target, absolute := strings.CutPrefix(attribute(start, "Target"), "/")
			if !absolute {
				target = path.Join(directory, target)
			}
			links = append(links, relationship{attribute(start, "Id"), path.Base(attribute(start, "Type")), target})
			if len(links) > maxLinks {
				return errManyLinks
			}
			return w.left.spend(uint64(len(directory))) // each link holds a copy
		})
	})
	return links, err
}

// targetOf returns the target of the first link of a kind, or "".
func targetOf(links []relationship, kind string) string {
	if i := slices.IndexFunc(links, func(r relationship) bool { return r.kind == kind }); i >= 0 {
		return links[i].target
	}
	return ""
}

func (w *workbook) find(name string) *zip.File {
	for _, file := range w.archive.File {
		if strings.EqualFold(strings.ReplaceAll(file.Name, `\`, "/"), name) {
			return file
		}
	}
	return nil
}

// read parses a part. That must go on to its end, so that its checksum is checked.
func (w *workbook) read(name string, parse func(*part) error) error {
	file := w.find(name)
	if file == nil {
		return fmt.Errorf("it lacks %s", names.Quote(name))
	}
	if err := w.left.spend(file.UncompressedSize64); err != nil { // archive/zip holds the part to this size
		return err
	}
	content, err := file.Open()
	if err != nil {
		return err
	}
	defer func() { _ = content.Close() }()
	return parse(newPart(content, w.tick))
}

// choose returns the sheet with a name, in any letter case, or for no name the first visible one.
func (w *workbook) choose(wanted, file string) (chosen sheet, notices []string, err error) {
	var all []string
	for _, s := range w.sheets {
		all = append(all, s.name)
	}
	if wanted != "" {
		i := slices.IndexFunc(all, func(name string) bool { return strings.EqualFold(name, wanted) })
		if i < 0 {
			return sheet{}, nil, fault.Inputf("%s has no sheet %s; give %s one of %s", file, names.Quote(wanted), option.Sheet, names.Brief(all))
		}
		return w.sheets[i], nil, nil
	}
	i := max(0, slices.IndexFunc(w.sheets, func(s sheet) bool { return s.state == "" || s.state == "visible" }))
	if others := slices.Delete(all, i, i+1); len(others) > 0 {
		notices = append(notices, fmt.Sprintf("%s: read the sheet %s; %s chooses another: %s", file, names.Quote(w.sheets[i].name), option.Sheet, names.Brief(others)))
	}
	return w.sheets[i], notices, nil
}
