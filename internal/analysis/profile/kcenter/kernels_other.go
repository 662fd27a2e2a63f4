//go:build !amd64 || purego

package kcenter

func addWhereOtherVector([]link, []byte, int, uint32, link) (done int) { return 0 }

func keepLeastVector(_, _ []link, _ link) (done int, most link) { return 0, 0 }
