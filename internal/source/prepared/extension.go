package prepared

// A manifest may end with an extension, which has what formats 1 to 3 cannot hold.
// It is left out where it would say nothing, so that a plain history keeps its format.

import (
	"slices"

	"hitucc/encode"
)

// Enforced is a rule that the versions of a file must keep: a key, or a functional
// dependency if it has Dependents. Columns are positions, in the user's order.
type Enforced struct {
	Columns, Dependents []int
	// NotNull makes it no key: it only forbids nulls in Columns.
	NotNull bool
	Nulls   encode.NullRule
	// Tolerance is a number of rows or a percentage, or empty for an exact rule.
	Tolerance string
}

// ID is the same for two rules just if they are equal.
func (e *Enforced) ID() string {
	var w fieldWriter
	w.enforced(e)
	return string(w)
}

// Guard is the rules in force at a version, and how the version stands to them.
type Guard struct {
	Enforced []Enforced
	// Changed says that the version set the rules. Otherwise they are those of the one before.
	Changed bool
	// Broken has the ascending indexes of the rules that do not hold.
	Broken []int
	// Forced says that the version would have been refused.
	Forced bool
}

// BrokenRules returns those that do not hold.
func (g *Guard) BrokenRules() (rules []Enforced) {
	for _, i := range g.Broken {
		rules = append(rules, g.Enforced[i])
	}
	return rules
}

// Key returns the first exact key, by which rows are replaced and deleted, or nil.
func (g *Guard) Key() *Enforced {
	for i := range g.Enforced {
		if e := &g.Enforced[i]; len(e.Columns) > 0 && len(e.Dependents) == 0 && !e.NotNull && e.Tolerance == "" {
			return e
		}
	}
	return nil
}

// extension returns the end of a version's manifest, which may be empty.
func (v *Version) extension() (w fieldWriter) {
	reading := ""
	if v.Number == 1 {
		reading = v.Reading
	}
	w.text(reading)
	for _, input := range v.Inputs {
		w.flag(input.ByKey)
		w.text(input.Sheet)
	}
	if w.flag(v.Changed); v.Changed {
		w.number(len(v.Enforced))
		for i := range v.Enforced {
			w.enforced(&v.Enforced[i])
		}
	}
	w.numbers(v.Broken)
	w.flag(v.Forced)
	w.number(v.Upserted)
	w.block(&v.causes)
	if !slices.ContainsFunc(w, func(b byte) bool { return b != 0 }) {
		return nil
	}
	return w
}

func (w *fieldWriter) enforced(e *Enforced) {
	w.numbers(e.Columns)
	w.numbers(e.Dependents)
	w.flag(e.NotNull)
	w.text(string(e.Nulls))
	w.text(e.Tolerance)
}

// extension completes a version that has what it inherits from the one before.
func (r *fieldReader) extension(v *Version, columns int) {
	if reading := r.text(); v.Number == 1 {
		v.Reading = reading
	}
	for i := range v.Inputs {
		v.Inputs[i].ByKey, v.Inputs[i].Sheet = r.flag(), r.text()
	}
	if v.Changed = r.flag(); v.Changed {
		n := r.count()
		for v.Enforced = slices.Grow([]Enforced(nil), n); n > 0 && !r.failed; n-- {
			v.Enforced = append(v.Enforced, Enforced{
				Columns: r.numbers(columns - 1), Dependents: r.numbers(columns - 1), NotNull: r.flag(), Nulls: r.nullRule(), Tolerance: r.text(),
			})
		}
	}
	v.Broken, v.Forced = r.numbers(len(v.Enforced)-1), r.flag()
	v.Upserted, v.causes = r.number(v.Appended), r.block()
	if v.causes.size > 0 && v.causes.size != v.Deleted || v.Upserted+v.causes.size > 0 && v.Key() == nil {
		r.fail()
	}
}
