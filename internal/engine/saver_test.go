package engine

import (
	"errors"
	"slices"
	"syscall"
	"testing"
)

func TestSavedFollowsTheLastSave(t *testing.T) {
	var told []string
	s := saver{dir: "d", hooks: Hooks{
		Notice:  func(string) { told = append(told, "notice") },
		Warning: func(string) { told = append(told, "warning") },
	}}
	const full = syscall.ENOSPC
	for i, want := range []Saved{{Failure: full}, {Failure: full}, {Exists: true}, {Exists: true, Failure: full}, {Exists: true}} {
		if s.record(want.Failure); s.saved.Exists != want.Exists || !errors.Is(s.saved.Failure, want.Failure) {
			t.Errorf("after save %d: got %+v, want %+v", i+1, s.saved, want)
		}
	}
	if want := []string{"warning", "notice", "notice", "warning", "notice"}; !slices.Equal(told, want) {
		t.Errorf("told %v, want %v", told, want)
	}
}
