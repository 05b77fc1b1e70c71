#include "go_asm.h"
#include "textflag.h"

#define EACH_LANE(value, x, y) \
	MOVL         $(value), AX \
	VMOVD        AX, x        \
	VPBROADCASTW x, y

// PUSH shifts the lowest bit of each lane of Y4 into a plane, and leaves the next bit lowest.
#define PUSH(plane) \
	VPAND  Y4, Y7, Y5          \
	VPADDW plane, plane, plane \
	VPOR   Y5, plane, plane    \
	VPSRLW $1, Y4, Y4

// func transposeAVX2(columns *[vectorLanes]column, text []byte, stride, rows int) (stray uint32)
//
// It is gather with sixteen lanes, on bands of sixteen rows from the floor up.
TEXT ·transposeAVX2(SB), NOSPLIT, $96-52
	MOVQ columns+0(FP), DI // moves on by 16 bits a band
	MOVQ text_base+8(FP), SI
	MOVQ stride+32(FP), DX
	MOVQ rows+40(FP), BX   // those above the bands that are done
	EACH_LANE(0x2030, X6, Y6) // "0 "
	EACH_LANE(1, X7, Y7)
	VPXOR Y3, Y3, Y3       // every bit in which the text differs from Y6

band:
	MOVQ    $const_laneBits, CX
	CMPQ    BX, CX
	CMOVQLT BX, CX
	SUBQ    CX, BX
	MOVQ    BX, R8
	IMULQ   DX, R8
	ADDQ    SI, R8
	VPXOR   Y0, Y0, Y0
	VPXOR   Y1, Y1, Y1
	VPXOR   Y2, Y2, Y2

row:
	VPXOR (R8), Y6, Y4
	VPOR  Y4, Y3, Y3
	PUSH(Y0)
	PUSH(Y1)
	PUSH(Y2)
	ADDQ  DX, R8
	DECQ  CX
	JNZ   row

	VMOVDQU Y0, 0(SP)
	VMOVDQU Y1, 32(SP)
	VMOVDQU Y2, 64(SP)
	MOVQ    DI, R8

lane:
	MOVWLZX 0(SP)(CX*2), AX
	MOVW    AX, column_ones(R8)
	MOVWLZX 32(SP)(CX*2), AX
	MOVW    AX, column_twos(R8)
	MOVWLZX 64(SP)(CX*2), AX
	MOVW    AX, column_fours(R8)
	ADDQ    $column__size, R8
	INCQ    CX
	CMPQ    CX, $const_vectorLanes
	JB      lane

	ADDQ  $2, DI
	TESTQ BX, BX
	JNZ   band

	EACH_LANE(7, X7, Y7)
	VPOR      Y7, Y3, Y3
	VPCMPEQB  Y7, Y3, Y3
	VPMOVMSKB Y3, AX
	VZEROUPPER
	NOTL      AX
	MOVL      AX, stray+48(FP)
	RET
