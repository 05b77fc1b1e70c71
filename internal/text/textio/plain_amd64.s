#include "go_asm.h"
#include "textflag.h"

// LOOK sets the top bit of a byte of Y0 where the text is not ASCII, or is one of the bytes in Y1 and Y2.
#define LOOK(at) \
	VMOVDQU  (at), Y3   \
	VPCMPEQB Y1, Y3, Y4 \
	VPCMPEQB Y2, Y3, Y5 \
	VPOR     Y4, Y3, Y3 \
	VPOR     Y5, Y3, Y3 \
	VPOR     Y3, Y0, Y0

// func isPlainAVX2(text []byte) bool
TEXT ·isPlainAVX2(SB), NOSPLIT, $0-25
	MOVQ         text_base+0(FP), SI
	MOVQ         text_len+8(FP), DI
	LEAQ         -const_vectorSize(SI)(DI*1), DI // the last vector, which may overlap the one before
	MOVL         $'\r', AX
	VMOVD        AX, X1
	VPBROADCASTB X1, Y1
	MOVL         $const_ctrlZ, AX
	VMOVD        AX, X2
	VPBROADCASTB X2, Y2
	VPXOR        Y0, Y0, Y0

next:
	LOOK(SI)
	ADDQ $const_vectorSize, SI
	CMPQ SI, DI
	JB   next

	LOOK(DI)
	VPMOVMSKB Y0, AX
	VZEROUPPER
	TESTL     AX, AX
	SETEQ     ret+24(FP)
	RET
