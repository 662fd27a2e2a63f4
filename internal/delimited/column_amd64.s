//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// The 32 bytes at keep+32-n are a mask for the first n bytes.
DATA keep<>+0(SB)/8, $-1
DATA keep<>+8(SB)/8, $-1
DATA keep<>+16(SB)/8, $-1
DATA keep<>+24(SB)/8, $-1
GLOBL keep<>(SB), RODATA|NOPTR, $64

// The hash is a few AES rounds over 32 bytes at a time, keyed by X7. These macros
// hash the CX bytes at BX into AX, and prefetch its slot from R10 with the mask R11.
// R12 is keep+32. They spoil BX and CX.

// ABSORB mixes Y0 and a state into X0.
#define ABSORB(state) \
	VEXTRACTI128 $1, Y0, X1 \
	VPXOR        state, X0, X0 \
	VAESENC      X7, X0, X0 \
	VAESENC      X1, X0, X0 \
	VAESENC      X7, X0, X0

#define HASH_SHORT \
	NEGQ    CX              \
	VMOVDQU (BX), Y0        \
	VPAND   (R12)(CX*1), Y0, Y0 \
	ABSORB(X7)

// HASH_LONG is for more than 32 bytes. Its last piece overlaps the one before.
#define HASH_LONG(loop) \
	VMOVD   CX, X2          \
	VAESENC X7, X2, X2      \
	LEAQ    -32(BX)(CX*1), CX \
loop:                       \
	VMOVDQU (BX), Y0        \
	ABSORB(X2)              \
	VMOVDQA X0, X2          \
	ADDQ    $32, BX         \
	CMPQ    BX, CX          \
	JB      loop            \
	VMOVDQU (CX), Y0        \
	ABSORB(X2)

#define FINISH(to) \
	VAESENC    X7, X0, X0 \
	VMOVD      X0, AX     \
	MOVL       AX, to     \
	ANDL       R11, AX    \
	PREFETCHT0 (R10)(AX*4)

#define PREPARE(d) \
	MOVQ    dictionary_slots(d), R10   \
	MOVQ    dictionary_slots+8(d), R11 \
	DECQ    R11                        \
	LEAQ    keep<>+32(SB), R12         \
	VMOVDQU ·hashSeed(SB), X7

// func hashFieldsAVX2(d *dictionary, text []byte, seps, rows []uint32, quote uint32, out []field)
TEXT ·hashFieldsAVX2(SB), NOSPLIT, $0-112
	MOVQ  d+0(FP), AX
	PREPARE(AX)
	MOVQ  text_base+8(FP), SI
	MOVQ  seps_base+32(FP), R8
	MOVQ  rows_base+56(FP), R9
	MOVL  quote+80(FP), R13
	MOVQ  out_base+88(FP), DI
	MOVQ  out_len+96(FP), DX
	LEAQ  (R9)(DX*4), R9
	NEGQ  DX
	JZ    done

	PCALIGN $32

row:
	MOVL    (R9)(DX*4), AX
	MOVL    (R8)(AX*4), BX
	MOVL    4(R8)(AX*4), CX
	INCL    BX
	SUBL    BX, CX
	MOVBLZX (SI)(BX*1), AX
	CMPL    AX, R13
	JEQ     quoted

located:
	MOVL BX, field_start(DI)
	MOVL CX, field_length(DI)
	ADDQ SI, BX
	CMPL CX, $32
	JA   long
	HASH_SHORT

hashed:
	FINISH(field_hash(DI))
	ADDQ $field__size, DI
	INCQ DX
	JNZ  row

done:
	VZEROUPPER
	RET

quoted:
	INCL BX
	SUBL $2, CX
	JMP  located

long:
	HASH_LONG(piece)
	JMP hashed

// func hashValuesAVX2(d *dictionary, first int, out []uint32)
TEXT ·hashValuesAVX2(SB), NOSPLIT, $0-40
	MOVQ  d+0(FP), AX
	PREPARE(AX)
	MOVQ  dictionary_text(AX), SI
	MOVQ  dictionary_offsets(AX), R8
	MOVQ  first+8(FP), AX
	LEAQ  (R8)(AX*8), R8
	MOVQ  out_base+16(FP), DI
	MOVQ  out_len+24(FP), DX
	TESTQ DX, DX
	JZ    done

value:
	MOVQ (R8), BX
	MOVQ 8(R8), CX
	SUBQ BX, CX
	ADDQ SI, BX
	CMPQ CX, $32
	JA   long
	HASH_SHORT

hashed:
	FINISH((DI))
	ADDQ $8, R8
	ADDQ $4, DI
	DECQ DX
	JNZ  value

done:
	VZEROUPPER
	RET

long:
	HASH_LONG(piece)
	JMP hashed

// func lookUpAVX2(d *dictionary, text []byte, fields []field, out []byte) int
//
// R9 the field    SI its text     CX its length   R13 its tag    DX the slot's index
// R10 slots       R11 their mask  R8 offsets      R12 the dictionary's text
// DI out          R15 the code    R14 text
TEXT ·lookUpAVX2(SB), NOSPLIT, $16-88
	MOVQ d+0(FP), AX
	MOVQ dictionary_slots(AX), R10
	MOVQ dictionary_slots+8(AX), R11
	DECQ R11
	MOVQ dictionary_offsets(AX), R8
	MOVQ dictionary_text(AX), R12
	MOVQ dictionary_width(AX), AX
	MOVQ AX, width-8(SP)
	MOVQ text_base+8(FP), R14
	MOVQ fields_base+32(FP), R9
	MOVQ out_base+56(FP), DI
	MOVQ fields_len+40(FP), AX
	IMULQ $field__size, AX
	ADDQ R9, AX
	MOVQ AX, end-16(SP)
	CMPQ R9, AX
	JEQ  done

	PCALIGN $32

field:
	MOVL  field_hash(R9), DX
	MOVL  field_start(R9), SI
	MOVL  field_length(R9), CX
	ANDNL DX, R11, R13
	ADDQ  R14, SI

probe:
	// With the tag taken off, a slot for this hash is a code plus one. Any other,
	// and a free one, comes out at or above the mask once the one is taken off too.
	ANDL R11, DX
	MOVL (R10)(DX*4), R15
	XORL R13, R15
	DECL R15
	CMPL R15, R11
	JAE  other
	MOVQ (R8)(R15*8), BX
	LEAQ (BX)(CX*1), AX
	CMPQ AX, 8(R8)(R15*8)
	JNE  next
	CMPL CX, $32
	JA   long
	VMOVDQU   (SI), Y0
	VPCMPEQB  (R12)(BX*1), Y0, Y0
	VPMOVMSKB Y0, AX
	NOTL      AX
	BZHIL     CX, AX, AX
	JNZ       next

found:
	// The next code overwrites what this one has beyond its width.
	MOVL R15, (DI)
	ADDQ width-8(SP), DI
	ADDQ $field__size, R9
	CMPQ R9, end-16(SP)
	JB   field

done:
	MOVQ R9, AX
	SUBQ fields_base+32(FP), AX
	XORL DX, DX
	MOVL $field__size, CX
	DIVL CX
	MOVQ AX, ret+80(FP)
	VZEROUPPER
	RET

long:
	// Compare from the end, 32 bytes at a time, and the first 32 last.
	ADDQ R12, BX
	SUBQ $32, CX

piece:
	VMOVDQU   (SI)(CX*1), Y0
	VPCMPEQB  (BX)(CX*1), Y0, Y0
	VPMOVMSKB Y0, AX
	INCL      AX
	JNZ       differs
	SUBQ      $32, CX
	JGT       piece
	VMOVDQU   (SI), Y0
	VPCMPEQB  (BX), Y0, Y0
	VPMOVMSKB Y0, AX
	INCL      AX
	JZ        found

differs:
	MOVL field_length(R9), CX

next:
	INCL DX
	JMP  probe

other:
	CMPL (R10)(DX*4), $0
	JNE  next

	// The value is new.
	MOVQ d+0(FP), AX
	MOVQ dictionary_count(AX), R15
	CMPQ R15, dictionary_limit(AX)
	JEQ  done
	MOVQ (R8)(R15*8), BX
	ADDQ BX, CX
	CMPQ CX, dictionary_text+8(AX)
	JA   done
	MOVQ CX, 8(R8)(R15*8)
	INCQ dictionary_count(AX)
	LEAL 1(R13)(R15*1), R13
	MOVL R13, (R10)(DX*4)

copy:
	VMOVDQU (SI), Y0
	VMOVDQU 32(SI), Y1
	VMOVDQU Y0, (R12)(BX*1)
	VMOVDQU Y1, 32(R12)(BX*1)
	ADDQ    $64, SI
	ADDQ    $64, BX
	CMPQ    BX, CX
	JB      copy
	JMP     found
