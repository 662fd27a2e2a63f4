//go:build !purego

package kcenter

import "golang.org/x/sys/cpu"

// vectorRows returns how many of so many rows the vector routines take. They leave the rest to plain Go.
func vectorRows(rows int) int {
	if !cpu.X86.HasAVX2 {
		return 0
	}
	return rows &^ 7
}

func addWhereOtherVector(links []link, column []byte, width int, code uint32, step link) (done int) {
	if done = vectorRows(len(links)); done > 0 {
		addWhereOtherAVX2(links[:done], column[:done*width], width, code, step)
	}
	return done
}

func keepLeastVector(nearest, links []link, centre link) (done int, most link) {
	if done = vectorRows(len(links)); done > 0 {
		most = keepLeastAVX2(nearest[:done], links[:done], centre)
	}
	return done, most
}

//go:noescape
func addWhereOtherAVX2(links []link, column []byte, width int, code uint32, step link)

//go:noescape
func keepLeastAVX2(nearest, links []link, centre link) link
