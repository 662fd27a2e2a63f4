//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// JOIN gathers the results of comparing the 64 bytes in Y0 and Y1 into one mask. It spoils AX.
#define JOIN(low, high, mask) \
	VPMOVMSKB low, mask \
	VPMOVMSKB high, AX  \
	SHLQ      $32, AX   \
	ORQ       AX, mask

#define MATCHES(byte, mask) \
	VPCMPEQB byte, Y0, Y2 \
	VPCMPEQB byte, Y1, Y3 \
	JOIN(Y2, Y3, mask)

// LINE_END writes the index of the lowest line end in CX and clears it. With none left it writes junk.
#define LINE_END(offset) \
	BLSMSKQ CX, AX          \
	ANDQ    BX, AX          \
	POPCNTQ AX, AX          \
	LEAL    -1(R9)(AX*1), AX \
	MOVL    AX, offset(R10) \
	BLSRQ   CX, CX

// SEPARATORS lists the places of the low 8 bits of BX and shifts them out. It always
// writes 8 entries, so that it needs no branch.
#define SEPARATORS \
	MOVBLZX   BL, AX         \
	SHRQ      $8, BX         \
	VPMOVZXBD (R14)(AX*8), Y2 \
	VPADDD    Y8, Y2, Y2     \
	VMOVDQU   Y2, (R8)(R9*4) \
	POPCNTL   AX, AX         \
	ADDQ      AX, R9         \
	VPADDD    Y9, Y8, Y8

#define SPREAD(value, x, y) \
	MOVL         value, AX \
	VMOVD        AX, x     \
	VPBROADCASTB x, y

// func findSeparatorsAVX2(d *dialect, text []byte, from int, seps, lineEnds *[]uint32) bool
//
// SI text         DI bytes left       R8 seps, R9 its length    R10 end of lineEnds
// BX separators   CX line ends        DX quotes                 R11 trouble
// R12 afterSeparator   R13 inside, with afterClosing in bit 0 when not inside
// R14 setBits     Y8 the place of the next byte, in each lane
TEXT ·findSeparatorsAVX2(SB), NOSPLIT, $16-57
	MOVQ d+0(FP), DX
	SPREAD($10, X10, Y10)
	SPREAD($13, X11, Y11)
	MOVBLZX dialect_delimiter(DX), BX
	SPREAD(BX, X12, Y12)

	// Where quote or escape is absent, the other stands in for it in the quick test,
	// and its mask is cleared in the full one.
	MOVL    dialect_quote(DX), BX
	MOVL    dialect_escape(DX), CX
	CMPL    BX, $const_absent
	SBBQ    AX, AX
	MOVQ    AX, hasQuote-8(SP)
	CMOVLCC CX, BX
	CMPL    CX, $const_absent
	SBBQ    AX, AX
	MOVQ    AX, hasEscape-16(SP)
	CMOVLCC BX, CX
	SPREAD(BX, X13, Y13)
	SPREAD(CX, X14, Y14)

	MOVQ         text_base+8(FP), SI
	MOVQ         text_len+16(FP), DI
	MOVQ         from+32(FP), AX
	ADDQ         AX, SI
	SUBQ         AX, DI
	VMOVD        AX, X8
	VPBROADCASTD X8, Y8
	MOVL         $8, AX
	VMOVD        AX, X9
	VPBROADCASTD X9, Y9
	VPCMPEQB     X7, X7, X7
	MOVQ         seps+40(FP), AX
	MOVQ         (AX), R8
	MOVQ         8(AX), R9
	MOVQ         lineEnds+48(FP), AX
	MOVQ         (AX), R10
	MOVQ         8(AX), AX
	LEAQ         (R10)(AX*4), R10
	LEAQ         ·setBits(SB), R14
	MOVL         $1, R12
	XORL         R13, R13
	XORL         R11, R11
	TESTQ        DI, DI
	JLE          done

	PCALIGN $32

window:
	VMOVDQU  (SI), Y0
	VMOVDQU  32(SI), Y1
	VPCMPEQB Y10, Y0, Y2
	VPCMPEQB Y11, Y0, Y4
	VPCMPEQB Y10, Y1, Y3
	VPCMPEQB Y11, Y1, Y5
	VPOR     Y4, Y2, Y2
	VPOR     Y5, Y3, Y3
	JOIN(Y2, Y3, CX)
	MATCHES(Y12, BX)
	ORQ      CX, BX

	VPCMPEQB  Y13, Y0, Y2
	VPCMPEQB  Y13, Y1, Y3
	VPCMPEQB  Y14, Y0, Y4
	VPCMPEQB  Y14, Y1, Y5
	VPOR      Y4, Y2, Y2
	VPOR      Y5, Y3, Y3
	VPOR      Y3, Y2, Y2
	VPMOVMSKB Y2, AX
	ORQ       R13, AX
	JNZ       quotes
	CMPQ      DI, $64
	JLT       quotes
	MOVQ      BX, R12
	SHRQ      $63, R12

list:
	POPCNTQ CX, DX
	LEAQ    (R10)(DX*4), DX
	LINE_END(0)
	JZ      separators

lineEnds:
	LINE_END(4)
	LINE_END(8)
	LINE_END(12)
	LEAQ 12(R10), R10
	JNZ  lineEnds

separators:
	MOVQ  DX, R10
	SEPARATORS
	SEPARATORS
	SEPARATORS
	SEPARATORS
	SEPARATORS
	SEPARATORS
	SEPARATORS
	SEPARATORS
	ADDQ  $64, SI
	SUBQ  $64, DI
	JGT   window

done:
	MOVQ  seps+40(FP), AX
	MOVQ  R9, 8(AX)
	MOVQ  lineEnds+48(FP), AX
	SUBQ  (AX), R10
	SHRQ  $2, R10
	MOVQ  R10, 8(AX)
	TESTQ R11, R11
	SETEQ ret+56(FP)
	VZEROUPPER
	RET

quotes:
	MATCHES(Y14, R11)
	ANDQ hasEscape-16(SP), R11
	MATCHES(Y13, DX)
	ANDQ hasQuote-8(SP), DX

	// R15 is the quoted bytes: multiplying by all ones, without carry, gives prefix parities.
	VMOVQ      DX, X2
	VPCLMULQDQ $0, X7, X2, X2
	VMOVQ      X2, R15
	MOVQ       R13, AX
	SARQ       $63, AX
	XORQ       AX, R15
	ANDNQ      R13, AX, R13

	// Quoted line ends.
	MOVQ CX, AX
	ANDQ R15, AX
	ORQ  AX, R11

	// Opening quotes that follow no separator.
	LEAQ  (R12)(BX*2), AX
	ANDNQ DX, AX, AX
	ANDQ  R15, AX
	ORQ   AX, R11
	MOVQ  BX, R12
	SHRQ  $63, R12

	// Other bytes than separators after closing quotes.
	ANDNQ DX, R15, DX
	LEAQ  (R13)(DX*2), AX
	ANDNQ AX, BX, AX
	ORQ   AX, R11
	SHRQ  $63, DX
	MOVQ  R15, R13
	SARQ  $63, R13
	ORQ   DX, R13

	ANDNQ BX, R15, BX
	CMPQ  DI, $64
	JGE   valid
	BZHIQ DI, BX, BX
	BZHIQ DI, R11, R11

valid:
	TESTQ   R11, R11
	JZ      plain
	TZCNTQ  R11, AX
	BZHIQ   AX, BX, BX
	XORL    DI, DI

plain:
	ANDQ BX, CX
	JMP  list
