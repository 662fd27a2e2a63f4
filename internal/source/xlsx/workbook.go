package xlsx

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"hitucc/encode"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/names"
	"hitucc/internal/base/option"
)

// workbook is what the cells of all sheets refer to.
type workbook struct {
	archive  *zip.Reader
	sheets   []sheet
	strings  encode.Values
	isDate   []bool // by cell style
	from1904 bool
}

type sheet struct {
	Name  string `xml:"name,attr"`
	State string `xml:"state,attr"`
	ID    string `xml:"id,attr"`
	part  string
}

type relationship struct {
	ID     string `xml:"Id,attr"`
	Type   string `xml:"Type,attr"`
	Target string `xml:"Target,attr"`
}

var errNoWorkbook = errors.New("no workbook")

func openWorkbook(data *io.SectionReader) (*workbook, error) {
	archive, err := zip.NewReader(data, data.Size())
	if err != nil {
		return nil, err
	}
	w := &workbook{archive: archive}
	if w.find("_rels/.rels") == nil {
		return nil, errNoWorkbook
	}
	roots, err := w.relationships("")
	if err != nil {
		return nil, err
	}
	main := slices.IndexFunc(roots, func(r relationship) bool { return r.Type == "officeDocument" })
	if main < 0 || path.Ext(roots[main].Target) != ".xml" {
		return nil, errNoWorkbook
	}
	var index struct {
		Properties struct {
			From1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Sheets []sheet `xml:"sheets>sheet"`
	}
	if err := w.read(roots[main].Target, func(d *xml.Decoder) error { return d.Decode(&index) }); err != nil {
		return nil, err
	}
	if len(index.Sheets) == 0 {
		return nil, errNoWorkbook
	}
	w.sheets, w.from1904 = index.Sheets, index.Properties.From1904
	return w, w.readRelated(roots[main].Target)
}

// readRelated reads the parts that the main part points to, and keeps the sheets that have cells.
func (w *workbook) readRelated(main string) error {
	related, err := w.relationships(main)
	if err != nil {
		return err
	}
	for _, r := range related {
		switch r.Type {
		case "sharedStrings":
			err = w.read(r.Target, w.readStrings)
		case "styles":
			err = w.read(r.Target, w.readStyles)
		case "worksheet":
			if i := slices.IndexFunc(w.sheets, func(s sheet) bool { return s.ID == r.ID }); i >= 0 {
				w.sheets[i].part = r.Target
			}
		}
		if err != nil {
			return err
		}
	}
	if w.sheets = slices.DeleteFunc(w.sheets, func(s sheet) bool { return s.part == "" }); len(w.sheets) == 0 {
		return errors.New("it has no worksheet")
	}
	return nil
}

// relationships returns a part's links, each with the last word of its type and
// the full path of its target.
func (w *workbook) relationships(part string) ([]relationship, error) {
	directory, name := path.Split(part)
	var list struct {
		Links []relationship `xml:"Relationship"`
	}
	err := w.read(directory+"_rels/"+name+".rels", func(d *xml.Decoder) error { return d.Decode(&list) })
	for i := range list.Links {
		link := &list.Links[i]
		link.Type = path.Base(link.Type)
		if absolute, ok := strings.CutPrefix(link.Target, "/"); ok {
			link.Target = absolute
		} else {
			link.Target = path.Join(directory, link.Target)
		}
	}
	return list.Links, err
}

func (w *workbook) find(part string) *zip.File {
	for _, file := range w.archive.File {
		if strings.EqualFold(strings.ReplaceAll(file.Name, `\`, "/"), part) {
			return file
		}
	}
	return nil
}

// read parses a part, and goes on to its end so that its checksum is checked.
func (w *workbook) read(part string, parse func(*xml.Decoder) error) error {
	file := w.find(part)
	if file == nil {
		return fmt.Errorf("it lacks %s", part)
	}
	content, err := file.Open()
	if err != nil {
		return err
	}
	defer func() { _ = content.Close() }()
	if err := parse(xml.NewDecoder(&textLimiter{Reader: content})); err != nil {
		return err
	}
	_, err = io.Copy(io.Discard, content)
	return err
}

// maxText is the most bytes between two tags. Excel allows a cell 32,767 characters.
const maxText = 16 << 20

// textLimiter fails on XML that the decoder could hold only in unbounded memory.
type textLimiter struct {
	io.Reader
	sinceTag int
}

func (s *textLimiter) Read(p []byte) (int, error) {
	if s.sinceTag > maxText {
		return 0, fmt.Errorf("a cell is longer than the limit of %d MiB", maxText>>20)
	}
	n, err := s.Reader.Read(p)
	if s.sinceTag += n; slices.Contains(p[:n], '<') {
		s.sinceTag = 0
	}
	return n, err
}

// choose returns the sheet with a name, in any letter case, or for no name the first visible one.
func (w *workbook) choose(wanted, file string) (chosen sheet, notices []string, err error) {
	var all []string
	for _, s := range w.sheets {
		all = append(all, s.Name)
	}
	if wanted != "" {
		i := slices.IndexFunc(all, func(name string) bool { return strings.EqualFold(name, wanted) })
		if i < 0 {
			return sheet{}, nil, fault.Inputf("%s has no sheet %s; give %s one of %s", file, names.Quote(wanted), option.Sheet, names.Brief(all))
		}
		return w.sheets[i], nil, nil
	}
	i := max(0, slices.IndexFunc(w.sheets, func(s sheet) bool { return s.State == "" || s.State == "visible" }))
	if others := slices.Delete(all, i, i+1); len(others) > 0 {
		notices = append(notices, fmt.Sprintf("%s: read the sheet %s; %s chooses another: %s", file, names.Quote(w.sheets[i].Name), option.Sheet, names.Brief(others)))
	}
	return w.sheets[i], notices, nil
}
