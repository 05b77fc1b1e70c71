#include "go_asm.h"
#include "textflag.h"

// PAIR loads one binary digit of two neighbouring columns, a column to each half of y.
#define PAIR(digit, col, x, y) \
	VMOVDQU     (digit+col*column__size)(SI), x \
	VINSERTI128 $1, (digit+(col+1)*column__size)(SI), y, y

// DOWN is mask.down, from Y3 into Y4.
#define DOWN \
	VPSRLDQ $8, Y3, Y5  \
	VPSLLQ  $63, Y5, Y5 \
	VPSRLQ  $1, Y3, Y4  \
	VPOR    Y5, Y4, Y4

// DIGIT adds to the cells that are filled (Y0), that differ from either of the two to the right (Y1), and from the one above (Y2).
#define DIGIT(digit) \
	PAIR(digit, 0, X3, Y3)        \
	PAIR(digit, 2, X4, Y4)        \
	VPERM2I128 $0x21, Y4, Y3, Y5  \
	VPOR       Y3, Y0, Y0         \
	VPXOR      Y3, Y4, Y4         \
	VPXOR      Y3, Y5, Y5         \
	VPOR       Y4, Y1, Y1         \
	VPOR       Y5, Y1, Y1         \
	DOWN                          \
	VPXOR      Y3, Y4, Y4         \
	VPOR       Y4, Y2, Y2

// func findTriplesAVX2(found []triples, columns []column) bool
TEXT ·findTriplesAVX2(SB), NOSPLIT, $0-49
	MOVQ  found_base+0(FP), DI
	MOVQ  found_len+8(FP), CX
	MOVQ  columns_base+24(FP), SI
	VPXOR Y6, Y6, Y6 // all that is found

pair:
	VPXOR        Y0, Y0, Y0
	VPXOR        Y1, Y1, Y1
	VPXOR        Y2, Y2, Y2
	DIGIT(column_ones)
	DIGIT(column_twos)
	DIGIT(column_fours)
	VMOVDQA      Y2, Y3
	DOWN
	VPOR         Y4, Y2, Y2
	VPANDN       Y0, Y1, Y1
	VPANDN       Y0, Y2, Y2
	VMOVDQU      X1, triples_across(DI)
	VMOVDQU      X2, triples_up(DI)
	VEXTRACTI128 $1, Y1, (triples__size+triples_across)(DI)
	VEXTRACTI128 $1, Y2, (triples__size+triples_up)(DI)
	VPOR         Y1, Y6, Y6
	VPOR         Y2, Y6, Y6

	ADDQ $(2*column__size), SI
	ADDQ $(2*triples__size), DI
	SUBQ $2, CX
	JZ   done
	CMPQ CX, $1
	JNE  pair

	// The last of an odd number pairs with the one before it.
	SUBQ $column__size, SI
	SUBQ $triples__size, DI
	INCQ CX
	JMP  pair

done:
	VPTEST Y6, Y6
	SETNE  ret+48(FP)
	VZEROUPPER
	RET
