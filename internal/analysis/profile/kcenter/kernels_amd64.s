//go:build !purego

#include "textflag.h"

// Both routines take a positive multiple of eight links.

// ADD_WHERE_OTHER is the whole loop for codes that LOAD widens to 32 bits, of which eight take BYTES.
#define ADD_WHERE_OTHER(loop, LOAD, BYTES) \
loop:                     \
	LOAD     (SI), Y2     \
	VPCMPEQD Y0, Y2, Y2   \
	VPANDN   Y1, Y2, Y2   \
	VPADDD   (DI), Y2, Y2 \
	VMOVDQU  Y2, (DI)     \
	ADDQ     $BYTES, SI   \
	ADDQ     $32, DI      \
	SUBQ     $8, CX       \
	JNZ      loop         \
	VZEROUPPER            \
	RET

// func addWhereOtherAVX2(links []link, column []byte, width int, code uint32, step link)
TEXT ·addWhereOtherAVX2(SB), NOSPLIT, $0-64
	MOVQ         links_base+0(FP), DI
	MOVQ         links_len+8(FP), CX
	MOVQ         column_base+24(FP), SI
	MOVL         code+56(FP), AX
	VMOVD        AX, X0
	VPBROADCASTD X0, Y0
	MOVL         step+60(FP), AX
	VMOVD        AX, X1
	VPBROADCASTD X1, Y1
	CMPQ         width+48(FP), $2
	JEQ          two
	JGT          four
	ADD_WHERE_OTHER(one, VPMOVZXBD, 8)
	ADD_WHERE_OTHER(two, VPMOVZXWD, 16)
	ADD_WHERE_OTHER(four, VMOVDQU, 32)

// func keepLeastAVX2(nearest, links []link, centre link) link
TEXT ·keepLeastAVX2(SB), NOSPLIT, $0-60
	MOVQ         nearest_base+0(FP), DI
	MOVQ         links_base+24(FP), SI
	MOVQ         links_len+32(FP), CX
	MOVL         centre+48(FP), AX
	VMOVD        AX, X0
	VPBROADCASTD X0, Y0
	VPXOR        Y1, Y1, Y1

eight:
	VPADDD  (SI), Y0, Y2
	VPMINUD (DI), Y2, Y2
	VMOVDQU Y2, (DI)
	VPMAXUD Y2, Y1, Y1
	ADDQ    $32, SI
	ADDQ    $32, DI
	SUBQ    $8, CX
	JNZ     eight

	VEXTRACTI128 $1, Y1, X2
	VPMAXUD      X2, X1, X1
	VPSHUFD      $0x4e, X1, X2
	VPMAXUD      X2, X1, X1
	VPSHUFD      $0xb1, X1, X2
	VPMAXUD      X2, X1, X1
	VMOVD        X1, AX
	MOVL         AX, ret+56(FP)
	VZEROUPPER
	RET
