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
	VAESENC      X0, X1, X0 \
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

// func warmAVX2(d *dictionary, fields []field, scratch *[batchRows]uint32)
//
// It looks at four slots at once, and moves the hash on to the first that is free or has its tag.
TEXT ·warmAVX2(SB), NOSPLIT, $0-40
	MOVQ         d+0(FP), AX
	MOVQ         dictionary_slots(AX), R10
	MOVQ         dictionary_slots+8(AX), R11
	LEAQ         -4(R11), R13
	DECQ         R11
	MOVQ         dictionary_offsets(AX), R8
	MOVQ         dictionary_text(AX), R12
	MOVQ         fields_base+8(FP), R9
	MOVQ         fields_len+16(FP), CX
	MOVQ         scratch+32(FP), DI
	VMOVD        R11, X7
	VPBROADCASTD X7, X7
	VPXOR        X6, X6, X6
	XORL         SI, SI
	TESTQ        CX, CX
	JZ           done

slots:
	MOVL         field_hash(R9), DX
	ANDL         R11, DX
	CMPL         DX, R13
	JA           likely
	VMOVDQU      (R10)(DX*4), X0
	VPBROADCASTD field_hash(R9), X1
	VPXOR        X0, X1, X1
	VPANDN       X1, X7, X1
	VPMINUD      X0, X1, X1
	VPCMPEQD     X6, X1, X1
	VMOVMSKPS    X1, AX
	ORL          $8, AX
	TZCNTL       AX, AX
	ADDL         AX, field_hash(R9)
	ADDL         AX, DX

likely:
	// A free slot gives code 0.
	MOVL       (R10)(DX*4), AX
	ANDL       R11, AX
	SUBL       $1, AX
	ADCL       $0, AX
	PREFETCHT0 (R8)(AX*8)
	PREFETCHT0 8(R8)(AX*8)
	MOVL       AX, (DI)(SI*4)
	ADDQ       $field__size, R9
	INCQ       SI
	CMPQ       SI, CX
	JB         slots
	XORL       SI, SI

texts:
	MOVL       (DI)(SI*4), AX
	MOVQ       (R8)(AX*8), AX
	PREFETCHT0 (R12)(AX*1)
	PREFETCHT0 31(R12)(AX*1)
	INCQ       SI
	CMPQ       SI, CX
	JB         texts

done:
	RET

// func lookUpAVX2(d *dictionary, text []byte, fields []field, out []byte, width int) int
//
// R9 the field    SI its text     CX its length   R13 its tag    DX the slot's index
// R10 slots       R11 their mask  R8 offsets      R12 the dictionary's text
// DI out          R15 the code    R14 text
TEXT ·lookUpAVX2(SB), NOSPLIT, $8-96
	MOVQ d+0(FP), AX
	MOVQ dictionary_slots(AX), R10
	MOVQ dictionary_slots+8(AX), R11
	DECQ R11
	MOVQ dictionary_offsets(AX), R8
	MOVQ dictionary_text(AX), R12
	MOVQ text_base+8(FP), R14
	MOVQ fields_base+32(FP), R9
	MOVQ out_base+56(FP), DI
	MOVQ fields_len+40(FP), AX
	IMULQ $field__size, AX
	ADDQ R9, AX
	MOVQ AX, end-8(SP)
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
	ADDQ width+80(FP), DI
	ADDQ $field__size, R9
	CMPQ R9, end-8(SP)
	JB   field

done:
	MOVQ R9, AX
	SUBQ fields_base+32(FP), AX
	XORL DX, DX
	MOVL $field__size, CX
	DIVL CX
	MOVQ AX, ret+88(FP)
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

// func recallBMI2(entries []memoEntry, text []byte, seps, rows []uint32, out []byte, width int, missed *[batchRows]uint32) int
//
// R10 entries   R11 the shift to an index   R12 the multiplier   R14 end of missed
// SI text       R8 seps     R9 end of rows  DX minus the rows left   DI out   R13 width
TEXT ·recallBMI2(SB), NOSPLIT, $0-144
	MOVQ entries_base+0(FP), R10
	BSFQ entries_len+8(FP), R11
	NEGQ R11
	MOVQ $const_memoMultiplier, R12
	MOVQ text_base+24(FP), SI
	MOVQ seps_base+48(FP), R8
	MOVQ rows_base+72(FP), R9
	MOVQ rows_len+80(FP), DX
	MOVQ out_base+96(FP), DI
	MOVQ width+120(FP), R13
	MOVQ missed+128(FP), R14
	LEAQ (R9)(DX*4), R9
	NEGQ DX
	JZ   done

	PCALIGN $64

row:
	// A longer field gives a word of junk, but no entry has its span.
	MOVL  (R9)(DX*4), AX
	MOVL  (R8)(AX*4), BX
	MOVL  4(R8)(AX*4), CX
	SUBL  BX, CX
	INCL  BX
	LEAL  -8(CX*8), AX
	BZHIQ AX, (SI)(BX*1), BX
	MOVQ  BX, AX
	IMULQ R12, AX
	SHRXQ R11, AX, AX
	SHLQ  $4, AX
	ADDQ  R10, AX
	CMPQ  BX, memoEntry_word(AX)
	JNE   miss
	CMPL  CX, memoEntry_span(AX)
	JNE   miss
	MOVL  memoEntry_code(AX), AX
	MOVL  AX, (DI)

next:
	ADDQ R13, DI
	INCQ DX
	JNZ  row

done:
	SUBQ missed+128(FP), R14
	SHRQ $2, R14
	MOVQ R14, ret+136(FP)
	RET

miss:
	MOVQ rows_len+80(FP), AX
	ADDQ DX, AX
	MOVL AX, (R14)
	ADDQ $4, R14
	JMP  next
