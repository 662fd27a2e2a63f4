package source

import (
	"bufio"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"
)

// gzipMembers reads the members of a gzip archive as one stream. It passes over zeros
// after a member, with which tapes and dd fill a block, and which the library takes for damage.
type gzipMembers struct {
	stored *bufio.Reader // which the library does not read past a member's end
	member gzip.Reader
	err    error
}

func newGzipMembers(stored *bufio.Reader) *gzipMembers {
	g := &gzipMembers{stored: stored}
	g.err = g.nextMember()
	return g
}

func (g *gzipMembers) Read(p []byte) (n int, _ error) {
	for n == 0 && len(p) > 0 && g.err == nil {
		if n, g.err = g.member.Read(p); errors.Is(g.err, io.EOF) {
			g.err = g.nextMember()
		}
	}
	return n, g.err
}

// nextMember returns io.EOF if only zeros are left.
func (g *gzipMembers) nextMember() (err error) {
	for b := byte(0); b == 0; {
		if b, err = g.stored.ReadByte(); err != nil {
			return err
		}
	}
	_ = g.stored.UnreadByte() // cannot fail after ReadByte
	if err = g.member.Reset(g.stored); errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	g.member.Multistream(false)
	return err
}
