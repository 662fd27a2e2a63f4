package history

// A file is a repeat if an earlier version took the same bytes for the same part, to add or to
// delete. It is a copy if the bytes are new, but an earlier file of the same update adds them too.
// One without rows is neither, nor new: an empty day's file is the same every day.

import (
	"slices"
	"strconv"
	"strings"

	"hitucc/internal/base/fault"
	"hitucc/internal/base/names"
	"hitucc/internal/base/option"
	"hitucc/internal/core/groups"
	"hitucc/internal/source"
	"hitucc/internal/source/prepared"
)

// A repeat is a file of a batch, and the last version that took it.
type repeat struct {
	*batch
	file, version int
}

func (r repeat) name() string { return source.DisplayName(r.inputs[r.file].Path) }

// sorted is the files of a change that have rows.
type sorted struct{ addedAgain, deletedAgain, added, deleted, copies []repeat }

func sortFiles(f *prepared.File, batches []batch) (s sorted) {
	type earlier struct {
		*prepared.Input
		version int
	}
	taken := map[string][]earlier{} // the last first
	for _, v := range slices.Backward(f.Versions) {
		for i := range v.Inputs {
			taken[v.Inputs[i].SHA256] = append(taken[v.Inputs[i].SHA256], earlier{&v.Inputs[i], v.Number})
		}
	}
	for i := range batches {
		b := &batches[i]
		seen := map[[2]string]bool{} // by bytes and partition
		for _, file := range b.filesWithRows() {
			now, r := &b.inputs[file], repeat{batch: b, file: file}
			if at := slices.IndexFunc(taken[now.SHA256], func(e earlier) bool {
				return e.Deleted == now.Deleted && e.Sheet == now.Sheet && inPartition(e.Path, b.loaded.Files[file].Partition)
			}); at >= 0 {
				r.version = taken[now.SHA256][at].version
			}
			switch id := [2]string{now.SHA256, b.loaded.Files[file].Partition}; {
			case b.deleted && r.version > 0:
				s.deletedAgain = append(s.deletedAgain, r)
			case b.deleted:
				s.deleted = append(s.deleted, r)
			case r.version > 0:
				s.addedAgain = append(s.addedAgain, r)
			case seen[id]:
				s.copies = append(s.copies, r)
			default:
				s.added, seen[id] = append(s.added, r), true
			}
		}
	}
	return s
}

func (b *batch) filesWithRows() (files []int) {
	if b.table == nil {
		return nil
	}
	for _, run := range b.table.Origins.Runs {
		if run.Row < b.table.Rows {
			files = append(files, b.loaded.FileOf(run.Row))
		}
	}
	return slices.Compact(files)
}

// inPartition reports whether a path has all the folders of a partition. In others the same bytes are other rows.
func inPartition(path, partition string) bool {
	return partition == "" || len(names.Without(strings.Split(partition, "/"), strings.Split(path, "/"))) == 0
}

// settleRepeats tells of the repeats, and under Once drops them from the batches.
func (u *Update) settleRepeats(batches []batch) error {
	s := sortFiles(u.file, batches)
	again, dropped := slices.Concat(s.addedAgain, s.deletedAgain), []repeat(nil)
	deletes := len(s.deleted)+len(s.deletedAgain) > 0
	if len(s.copies) > 0 {
		copied := s.copies[0].name() + " has the bytes of another file of this update"
		if u.Once && deletes {
			return fault.Inputf("%s, which also deletes rows; leave out what is there twice, or drop %s", copied, option.Once)
		}
		if u.noticef("%s; %s takes equal files only once", copied, option.Once); u.Once {
			dropped = s.copies
		}
	}
	switch {
	case !u.Once && len(s.addedAgain) > 0:
		u.noticef("%s; %s would leave out what was appended before", describe(s.addedAgain), option.Once)
	case !u.Once || len(again) == 0:
	case len(s.added)+len(s.deleted) == 0:
		u.noticef("%s, so no rows are changed", describe(again))
		clear(batches)
	case len(s.addedAgain) == 0: // the same rows may well be deleted twice
	case deletes:
		// Half of a change would delete rows without their replacements.
		return fault.Inputf("%s, but %s is new, and the update also deletes rows; leave out what was done before, or drop %s",
			describe(s.addedAgain), slices.Concat(s.added, s.deleted)[0].name(), option.Once)
	default:
		u.noticef("%s, so only the other files are appended", describe(s.addedAgain))
		dropped = append(dropped, s.addedAgain...)
	}
	for i := range batches {
		batches[i].drop(dropped, u.Threads)
	}
	return nil
}

// describe names the first of some repeats, and counts the others.
func describe(repeats []repeat) string {
	first, verb := repeats[0], " appended"
	if first.deleted {
		verb = " deleted"
	}
	text := first.name() + " has the bytes that version " + strconv.Itoa(first.version) + verb
	if len(repeats) > 1 {
		text += " (" + names.Plural(len(repeats), "file") + " are such repeats)"
	}
	return text
}

// drop takes those of the repeats that are the batch's out of its table and its inputs.
func (b *batch) drop(repeats []repeat, threads int) {
	if b.table == nil || len(repeats) == 0 {
		return
	}
	dropped, inputs := make([]bool, len(b.inputs)), b.inputs
	for _, r := range repeats {
		if r.batch == b {
			dropped[r.file] = true
		}
	}
	b.table = b.table.Take(slices.DeleteFunc(groups.Range(0, b.table.Rows), func(row uint32) bool { return dropped[b.loaded.FileOf(int(row))] }), threads)
	b.inputs = nil
	for file, input := range inputs {
		if !dropped[file] {
			b.inputs = append(b.inputs, input)
		}
	}
}
