#include "go_asm.h"
#include "textflag.h"

DATA fullRow<>+0(SB)/8, $"++++++++"
DATA fullRow<>+8(SB)/8, $"++\n     "
GLOBL fullRow<>(SB), RODATA|NOPTR, $16

DATA emptyRow<>+0(SB)/8, $"        "
DATA emptyRow<>+8(SB)/8, $"  \n     "
GLOBL emptyRow<>(SB), RODATA|NOPTR, $16

// PUSH shifts a row's blocks into a byte for each column, and clears the bytes of X3 where the row is neither X6 nor X7.
#define PUSH(row, columns) \
	VPCMPEQB (row*const_rowSize)(SI), X6, X4 \
	VPCMPEQB (row*const_rowSize)(SI), X7, X5 \
	VPADDB   columns, columns, columns       \
	VPSUBB   X4, columns, columns            \
	VPOR     X4, X5, X5                      \
	VPAND    X5, X3, X3

#define PUSH2(row, columns) \
	PUSH(row, columns) \
	PUSH((row+1), columns)

#define PUSH8(row, columns) \
	PUSH2(row, columns)     \
	PUSH2((row+2), columns) \
	PUSH2((row+4), columns) \
	PUSH2((row+6), columns)

// func readFieldAVX2(field *tetromino.Field, text *paddedField) bool
TEXT ·readFieldAVX2(SB), NOSPLIT, $0-17
	MOVQ     field+0(FP), DI
	MOVQ     text+8(FP), SI
	VMOVDQU  fullRow<>(SB), X6
	VMOVDQU  emptyRow<>(SB), X7
	VPXOR    X0, X0, X0
	VPXOR    X1, X1, X1
	VPXOR    X2, X2, X2
	VPCMPEQB X3, X3, X3
	PUSH2(0, X2)
	PUSH8(2, X1)
	PUSH8(10, X0)

	// X0, X1 and X2 hold the first, second and third byte of each column's word.
	VPXOR      X7, X7, X7
	VPUNPCKLBW X1, X0, X4
	VPUNPCKLBW X7, X2, X5
	VPUNPCKLWD X5, X4, X6
	VMOVDQU    X6, 0(DI)
	VPUNPCKHWD X5, X4, X6
	VMOVDQU    X6, 16(DI)
	VPUNPCKHBW X1, X0, X4
	VPUNPCKHBW X7, X2, X5
	VPUNPCKLWD X5, X4, X6
	VMOVQ      X6, 32(DI)

	VPMOVMSKB X3, AX
	NOTL      AX
	TESTL     $((1<<const_rowSize)-1), AX
	SETEQ     ret+16(FP)
	RET
